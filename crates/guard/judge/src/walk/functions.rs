//! Calls of the shell's functions.

use super::rules::FORK_BOMB;
use super::scope::{Function, Jump};
use super::{ExitStatus, Scope, Walker};
use crate::value::Value;
use std::rc::Rc;

impl Walker<'_> {
    /// None if no function has the name.
    pub(super) fn call_function(
        &mut self,
        name: &str,
        arguments: &[Value],
        scope: &mut Scope,
        input: &Value,
    ) -> Option<Value> {
        let function = scope.function(name)?;
        // Where the definition didn't run or doesn't reach, the program of that name does.
        if self.programs.knows(name) {
            self.distrust();
        }
        if self.is_running(name) {
            let may_end = self.is_in_file() && (self.doubtful_arms > 0 || !arguments.is_empty());
            if scope.is_forked && !may_end {
                self.report(&FORK_BOMB, None, scope);
            }
            return Some(Value::unknown());
        }
        Some(self.run_function(name, &function, arguments, scope, input))
    }

    pub(super) fn is_running(&self, name: &str) -> bool {
        self.functions.iter().any(|running| running == name)
    }

    pub(super) fn run_function(
        &mut self,
        name: &str,
        function: &Function,
        arguments: &[Value],
        scope: &mut Scope,
        input: &Value,
    ) -> Value {
        let outer_arguments = scope.values("@").unwrap_or_else(|| vec![Value::unknown()]);
        let was_forked = std::mem::take(&mut scope.is_forked);
        let outer_returns = std::mem::take(&mut self.returns);
        scope.set_array("@", arguments.to_vec());
        self.functions.push(name.to_owned());
        scope.enter_function();

        let output = self.walk_body(function, scope, input);

        // An `exit` runs the traps while the function's variables are still there.
        if scope.jump != Some(Jump::Exit) {
            scope.leave_function();
        }
        // It may have left by an earlier `return`.
        if self.is_in_file() && self.returns > usize::from(scope.jump == Some(Jump::Return)) {
            self.status = ExitStatus::Unknown;
        }
        self.functions.pop();
        self.returns = outer_returns;
        scope.jump.take_if(|jump| *jump != Jump::Exit);
        scope.set_array("@", outer_arguments);
        scope.is_forked = was_forked;
        output
    }

    /// The body is read as a part of the file that defines it.
    fn walk_body(&mut self, function: &Function, scope: &mut Scope, input: &Value) -> Value {
        let caller = scope.clone();
        let mut walk = |walker: &mut Self| walker.deeper(&caller, |walker| walker.node(&function.body, scope, input));
        let is_elsewhere = |source: &&Rc<_>| !self.current_source().is_some_and(|current| Rc::ptr_eq(current, source));
        match function.source.as_ref().filter(is_elsewhere) {
            Some(source) => self.in_source(source, &caller, walk),
            None => walk(self),
        }
    }
}
