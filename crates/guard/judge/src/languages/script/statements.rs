//! Which statements run, and which only may.

use super::objects::{Object, RecordId};
use super::{Jump, Reader};
use crate::languages::syntax::tree::{Block, Expression, Statement};

const DEEPEST: usize = 120;

impl<'a> Reader<'a, '_, '_> {
    pub(super) fn deeper<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= DEEPEST {
            self.lose_sight();
            return T::default();
        }
        self.depth += 1;
        self.spend(1);
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Follows a branch that may not be taken, and returns how it ends. What it changes is unknown afterwards.
    pub(super) fn in_doubt(&mut self, read: impl FnOnce(&mut Self)) -> Option<Jump> {
        let (earlier, jump) = (self.heap.overwritten.len(), self.jump);
        self.doubts += 1;
        read(self);
        self.doubts -= 1;
        for (id, name) in self.heap.overwritten.split_off(earlier) {
            self.heap.set(id, name, Object::Unknown);
        }
        std::mem::replace(&mut self.jump, jump)
    }

    pub(super) fn variables(&mut self) -> RecordId {
        self.frames.last().map(|frame| frame.variables).unwrap_or_else(|| self.heap.child_of(None))
    }

    pub(super) fn run_block(&mut self, block: &'a [Statement<'a>]) {
        self.spend(block.len());
        for statement in block {
            if let Statement::Hoist(name, function) = statement {
                let (variables, function) = (self.variables(), self.evaluate(function));
                self.set_field(variables, (*name).into(), function);
            }
        }
        for statement in block {
            if self.jump.is_none() {
                self.deeper(|reader| reader.run_statement(statement));
            }
        }
    }

    fn run_statement(&mut self, statement: &'a Statement<'a>) {
        match statement {
            Statement::Evaluate(expression) => _ = self.evaluate(expression),
            Statement::Declare(pattern, value) => {
                let object = self.evaluate(value);
                self.bind(pattern, object);
            }
            Statement::Hoist(..) => {}
            Statement::Outer(name) if self.frames.len() > 1 => {
                let variables = self.variables();
                self.heap.set(variables, (*name).into(), Object::Outer);
            }
            Statement::Outer(_) => {}
            Statement::If(arms) => self.run_if(arms),
            Statement::Switch(subject, arms) => self.run_switch(subject, arms),
            Statement::For(pattern, items, body) => {
                let items = self.evaluate(items);
                let items = self.rows_in(&items).unwrap_or(items);
                self.for_each(&items, |reader, item| {
                    reader.bind(pattern, item);
                    reader.run_loop_body(body);
                });
            }
            Statement::While(condition, body) => self.run_while(condition, body),
            Statement::Try { body, handlers, finally } => self.run_try(body, handlers, finally),
            Statement::Group(block) => self.run_block(block),
            Statement::Return(value) => self.run_return(value),
            Statement::Leave => self.jump = Some(Jump::Leave),
            Statement::Raise(value) => {
                self.evaluate(value);
                self.jump.get_or_insert(Jump::Raise);
            }
        }
    }

    fn run_while(&mut self, condition: &'a Expression<'a>, body: &'a Block<'a>) {
        // Ruby, Perl and PHP often take their arguments one by one, in a loop.
        let mut rounds = if self.language.has_sigils() { self.script.arguments.len() } else { 0 };
        let mut truth = self.truth(condition);
        while truth == Some(true) && rounds > 0 && self.jump.is_none() && self.spend(1) {
            self.run_loop_body(body);
            (truth, rounds) = (self.truth(condition), rounds - 1);
        }
        if truth != Some(false) {
            self.in_doubt(|reader| reader.run_loop_body(body));
        }
    }

    fn run_return(&mut self, value: &'a Expression<'a>) {
        let object = self.evaluate(value);
        if let Some(frame) = self.frames.last_mut() {
            // An earlier `return` was in a doubtful branch. One that gave nothing was presumably a way to give up.
            let agrees = |earlier: &Object| matches!(earlier, Object::Nothing) || earlier.equals(&object) == Some(true);
            frame.result = Some(if frame.result.as_ref().is_none_or(agrees) { object } else { Object::Unknown });
        }
        self.jump.get_or_insert(Jump::Return);
    }

    pub(super) fn for_each(&mut self, items: &Object<'a>, mut visit: impl FnMut(&mut Self, Object<'a>)) {
        for item in self.items_of(items) {
            visit(self, item);
            if self.jump.is_some() || !self.spend(1) {
                break;
            }
        }
    }

    fn run_loop_body(&mut self, body: &'a Block<'a>) {
        let doubts = self.doubts;
        self.run_block(body);
        self.doubts = doubts;
        self.jump.take_if(|jump| *jump == Jump::Leave);
    }

    fn run_if(&mut self, arms: &'a [(Expression<'a>, Block<'a>)]) {
        let mut endings = Vec::new();
        let mut is_exhaustive = false;
        for (condition, body) in arms {
            match self.truth(condition) {
                Some(false) => continue,
                Some(true) if endings.is_empty() => return self.run_block(body),
                truth => is_exhaustive = truth.is_some(),
            }
            endings.push(self.in_doubt(|reader| reader.run_block(body)));
            if is_exhaustive {
                break;
            }
        }
        if is_exhaustive && self.jump.is_none() {
            self.jump = endings.iter().copied().min().flatten();
        }
        // After `if …: continue`, the rest of the loop's body is for some items only.
        self.doubts += usize::from(endings.contains(&Some(Jump::Leave)));
    }

    fn run_switch(&mut self, subject: &'a Expression<'a>, arms: &'a [(Vec<Expression<'a>>, Block<'a>)]) {
        let subject = self.evaluate(subject);
        let mut start = None;
        for (position, (labels, _)) in arms.iter().enumerate() {
            let matches: Vec<_> = labels.iter().map(|label| self.evaluate(label).equals(&subject)).collect();
            if matches.contains(&Some(true)) {
                start = Some(position);
                break;
            } else if matches.contains(&None) {
                return arms.iter().for_each(|(_, body)| _ = self.in_doubt(|reader| reader.run_loop_body(body)));
            }
        }
        let start = start.or_else(|| arms.iter().position(|(labels, _)| labels.is_empty()));
        // JavaScript falls through to the next arm.
        let most = if self.is_python() { 1 } else { arms.len() };
        arms.iter().skip(start.unwrap_or(arms.len())).take(most).for_each(|(_, body)| self.run_block(body));
        self.jump.take_if(|jump| *jump == Jump::Leave);
    }

    fn run_try(&mut self, body: &'a Block<'a>, handlers: &'a [Block<'a>], finally: &'a Block<'a>) {
        self.run_block(body);
        self.jump.take_if(|jump| *jump == Jump::Raise && !handlers.is_empty());
        let jump = self.jump.take();
        // The body is taken to succeed, so what a handler assigns or returns doesn't count.
        let result = self.frames.last().and_then(|frame| frame.result.clone());
        for handler in handlers {
            let outer = self.variables();
            let own = self.heap.child_of(Some(outer));
            self.frames.last_mut().into_iter().for_each(|frame| frame.variables = own);
            self.in_doubt(|reader| reader.run_block(handler));
            self.frames.last_mut().into_iter().for_each(|frame| frame.variables = outer);
        }
        if let Some(frame) = self.frames.last_mut().filter(|_| result.is_some()) {
            frame.result = result;
        }
        self.run_block(finally);
        self.jump = self.jump.or(jump);
    }
}
