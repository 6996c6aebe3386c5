//! The parser's lists, compound commands and function definitions, as nodes.

use crate::audit::ClaimKind;
use crate::reader::{Reader, range_of};
use crate::words::Quoting;
use crate::{Arm, Command, Link, Modifier, Node, Piece, ReadResult, Unreadable, Word};
use shuck_ast as ast;
use shuck_ast::{BinaryOp, CompoundCommand, Span, Stmt, StmtSeq, StmtTerminator};
use std::ops::Range;
use std::rc::Rc;

/// Each `elif` nests in the one before it.
const MOST_ARMS: usize = 100;

impl Reader<'_> {
    pub fn sequence(&mut self, sequence: &StmtSeq) -> ReadResult<Node> {
        let nodes: Vec<Node> =
            sequence.stmts.iter().map(|each| self.listed_statement(each)).collect::<ReadResult<_>>()?;
        Ok(<[Node; 1]>::try_from(nodes).map_or_else(Node::Sequence, |[only]| only))
    }

    fn listed_statement(&mut self, statement: &Stmt) -> ReadResult<Node> {
        let earlier_claims = self.claims.len();
        let node = self.statement(statement);
        if node.is_ok() || !self.limits.is_script {
            return node;
        }
        self.limits.has_left_out.set(true);
        let range = range_of(statement.span);
        self.claims.truncate(earlier_claims);
        self.claim(range.clone(), ClaimKind::Verbatim);
        let words = vec![Word(vec![Piece::Opaque(Word::default())])];
        Ok(Node::Command(Command {
            words,
            span: self.offset + range.start..self.offset + range.end,
            ..Command::default()
        }))
    }

    pub fn statement(&mut self, statement: &Stmt) -> ReadResult<Node> {
        let limits = self.limits;
        let node = match &statement.command {
            ast::Command::Simple(simple) => Node::Command(self.simple_command(simple)?),
            ast::Command::Builtin(builtin) => Node::Command(self.flow_command(builtin)?),
            ast::Command::Decl(declaration) => Node::Command(self.declaration(declaration)?),
            ast::Command::Binary(binary) => self.operator_list(binary)?,
            ast::Command::Compound(compound) => limits.nested(|| self.compound(compound))?,
            ast::Command::Function(function) => limits.nested(|| self.function(function))?,
            ast::Command::AnonymousFunction(function) => limits.nested(|| self.anonymous_function(function))?,
        };
        let node = self.with_redirects(node, &statement.redirects)?;
        if let Node::Command(command) = &node {
            self.check_end_of(command)?;
        }
        let node = if statement.negated { Node::Not(Box::new(node)) } else { node };
        let in_background = matches!(statement.terminator, Some(StmtTerminator::Background(_)));
        Ok(if in_background { Node::Background(Box::new(node)) } else { node })
    }

    /// The parser nests `a && b && c` to the left. It is flattened, so that a long list is not a deep one.
    fn operator_list(&mut self, binary: &ast::BinaryCommand) -> ReadResult<Node> {
        let is_pipe = |operator| matches!(operator, BinaryOp::Pipe | BinaryOp::PipeAll);
        let mut later = vec![(binary.op, &binary.right)];
        let mut first = &binary.left;
        while let ast::Command::Binary(inner) = &first.command
            && is_pipe(inner.op) == is_pipe(binary.op)
            && first.redirects.is_empty()
            && !first.negated
        {
            later.push((inner.op, &inner.right));
            first = &inner.left;
        }
        let first = self.statement(first)?;
        let mut linked = Vec::new();
        for (operator, statement) in later.into_iter().rev() {
            linked.push((if operator == BinaryOp::Or { Link::Or } else { Link::And }, self.statement(statement)?));
        }
        Ok(if is_pipe(binary.op) {
            Node::Pipeline([first].into_iter().chain(linked.into_iter().map(|(_, node)| node)).collect())
        } else {
            Node::Chain(Box::new(first), linked)
        })
    }

    fn compound(&mut self, compound: &CompoundCommand) -> ReadResult<Node> {
        match compound {
            CompoundCommand::If(command) => self.if_command(command),
            CompoundCommand::Case(command) => self.case_command(command),
            CompoundCommand::For(command) => match command.targets.as_slice() {
                [target] => self.for_command(target.span, command.words.as_deref(), &command.body),
                _ => self.for_several(command),
            },
            CompoundCommand::Select(command) => {
                self.for_command(command.variable_span, Some(&command.words), &command.body)
            }
            CompoundCommand::ArithmeticFor(command) => {
                let header = self.arithmetic(between(command.left_paren_span, command.right_paren_span))?;
                Ok(repeated(header, self.sequence(&command.body)?))
            }
            CompoundCommand::While(it) => Ok(repeated(self.sequence(&it.condition)?, self.sequence(&it.body)?)),
            CompoundCommand::Until(it) => {
                Ok(repeated(Node::Not(Box::new(self.sequence(&it.condition)?)), self.sequence(&it.body)?))
            }
            CompoundCommand::Subshell(body) => Ok(Node::Subshell(Box::new(self.sequence(body)?))),
            CompoundCommand::BraceGroup(body) => self.sequence(body),
            CompoundCommand::Arithmetic(it) => self.arithmetic(between(it.left_paren_span, it.right_paren_span)),
            CompoundCommand::Conditional(it) => self.conditional(between(it.left_bracket_span, it.right_bracket_span)),
            CompoundCommand::Time(time) => {
                time.command.as_ref().map_or(Ok(Node::Sequence(Vec::new())), |timed| self.statement(timed))
            }
            CompoundCommand::Coproc(coproc) => {
                coproc.name_span.map(|name| self.word(name)).transpose()?;
                Ok(Node::Background(Box::new(self.statement(&coproc.body)?)))
            }
            CompoundCommand::Repeat(it) => {
                Ok(repeated(Node::Arithmetic(self.word(it.count.span)?.opaque()), self.sequence(&it.body)?))
            }
            CompoundCommand::Foreach(it) => self.for_command(it.variable_span, Some(&it.words), &it.body),
            CompoundCommand::Always(it) => {
                Ok(Node::Sequence(vec![self.sequence(&it.body)?, self.sequence(&it.always_body)?]))
            }
        }
    }

    fn if_command(&mut self, command: &ast::IfCommand) -> ReadResult<Node> {
        let mut arms = vec![(self.sequence(&command.condition)?, self.sequence(&command.then_branch)?)];
        for (condition, body) in &command.elif_branches {
            arms.push((self.sequence(condition)?, self.sequence(body)?));
        }
        if arms.len() > MOST_ARMS {
            return Err(Unreadable::new(format!("an `if` in it has more than {MOST_ARMS} arms")));
        }
        let mut node = match &command.else_branch {
            Some(body) => self.sequence(body)?,
            None => Node::Sequence(Vec::new()),
        };
        for (condition, then) in arms.into_iter().rev() {
            node = Node::If { condition: Box::new(condition), then: Box::new(then), otherwise: Box::new(node) };
        }
        Ok(node)
    }

    fn case_command(&mut self, command: &ast::CaseCommand) -> ReadResult<Node> {
        let subject = self.word(command.word.span)?;
        let mut arms = Vec::new();
        for case in &command.cases {
            let patterns = case.patterns.iter().map(|pattern| self.word(pattern.span)).collect::<ReadResult<_>>()?;
            let goes_on = case.terminator != ast::CaseTerminator::Break;
            arms.push(Arm { patterns, body: self.sequence(&case.body)?, goes_on });
        }
        Ok(Node::Case { subject, arms })
    }

    pub fn for_command(&mut self, variable: Span, words: Option<&[ast::Word]>, body: &StmtSeq) -> ReadResult<Node> {
        let variable = self.word(variable)?.literal().ok_or_else(unusual_name)?;
        let words = match words {
            Some(words) => words.iter().map(|word| self.word(word.span)).collect::<ReadResult<_>>()?,
            None => vec![Word(vec![Piece::Variable { name: "@".into(), modifier: Modifier::None, quoted: true }])],
        };
        Ok(Node::For { variable, words, body: Box::new(self.sequence(body)?) })
    }

    fn arithmetic(&mut self, range: Range<usize>) -> ReadResult<Node> {
        let mut scanner = self.scanner(range.clone())?;
        let expression = scanner.take_arithmetic().filter(|_| scanner.rest.is_empty());
        let expression = expression.ok_or_else(Unreadable::not_arithmetic)?;
        self.claim(range, ClaimKind::Verbatim);
        Ok(Node::Arithmetic(expression.read_all(Quoting::Text)?))
    }

    fn conditional(&mut self, range: Range<usize>) -> ReadResult<Node> {
        let test = self.region(range, Quoting::Loose)?;
        let bare = test.0.iter().filter_map(|piece| match piece {
            Piece::Bare(text) => Some(text),
            _ => None,
        });
        let closers =
            bare.flat_map(|text| text.split([' ', '\t', '\n', ';', '&', '|', '(', ')'])).filter(|it| *it == "]]");
        if closers.count() > 1 {
            return Err(Unreadable::new("it is unclear where a `[[ ]]` ends"));
        }
        Ok(Node::Test(test))
    }

    fn function(&mut self, function: &ast::FunctionDef) -> ReadResult<Node> {
        let [entry] = function.header.entries.as_slice() else { return Err(unusual_name()) };
        let name = self.word(entry.word.span)?.literal().ok_or_else(unusual_name)?;
        Ok(Node::Function { name, body: Rc::new(self.statement(&function.body)?) })
    }
}

fn repeated(condition: Node, body: Node) -> Node {
    Node::Loop { condition: Box::new(condition), body: Box::new(body) }
}

fn between(opener: Span, closer: Span) -> Range<usize> {
    range_of(opener).start..range_of(closer).end
}

pub(crate) fn unusual_name() -> Unreadable {
    Unreadable::new("a loop's variable or a function in it has no one plain name")
}
