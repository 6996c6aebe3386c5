//! What one shell knows at one moment.

use super::dotenvs::Dotenv;
use super::options::ShellOptions;
use super::{Mount, Source};
use crate::host::{FAR_HOME, Host};
use crate::pattern::listed;
use crate::value::{self, UNKNOWN, Value};
use model::World;
use shell::Node;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

/// Four times what any system opens. A longer one is unknown, so that looking it up takes no time.
const LONGEST_PATH: usize = 16 << 10;

/// How a shell stops running the commands that follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Jump {
    Continue,
    Break,
    Return,
    Exit,
}

/// Cheap to copy, since every subshell and every call has its own.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    pub host: Host,
    /// Set while a `pass` entry of the user's policy, or a local target, covers what runs.
    pub is_excused: bool,
    /// Set under a wrapper that may lead to another machine, or bring the address of one.
    pub may_be_remote: bool,
    /// Set in a pipeline or a background job, where a call starts a process.
    pub is_forked: bool,
    /// Set where a failure is asked about, as before `&&` and after `if`.
    pub is_tested: bool,
    /// Set where a program comes from the project before the `PATH`: under `npx` and its kin, and when called by its path.
    pub prefers_own_programs: bool,
    pub jump: Option<Jump>,
    pub options: ShellOptions,
    /// The text of each trap, with the span of the part that set it.
    pub traps: Vec<(String, Range<usize>)>,
    /// Set in a container that the command has just made on this machine.
    pub mounts: Option<Rc<[Mount]>>,
    /// The shell and its flags, for a script that is handed to one and so isn't run by its first line.
    pub script_reader: Vec<Value>,
    /// The name of the task or package script that is being run.
    pub task: Option<String>,
    /// The words of the wrappers around the call, which may name its environment.
    wrapper_words: Vec<Value>,
    /// The env files that have been loaded for what runs here, in order.
    pub(super) dotenvs: Vec<Dotenv>,
    variables: Rc<BTreeMap<String, Variable>>,
    /// For each function being run, what its local variables hide.
    hidden: Vec<BTreeMap<String, Option<Variable>>>,
    functions: Rc<BTreeMap<String, Function>>,
}

#[derive(Clone)]
pub(super) struct Function {
    pub body: Rc<Node>,
    /// The file that defines it, if one does.
    pub source: Option<Rc<Source>>,
}

#[derive(Clone, Default, PartialEq)]
struct Variable {
    /// One value, or an array's elements.
    values: Vec<Value>,
    is_exported: bool,
    /// What it is on one of the ways that have met, if they left it unknown.
    guess: Option<Vec<Value>>,
    /// Whether only some of the ways that have met set it.
    may_be_unset: bool,
}

impl Scope {
    pub fn new(folder: &Path, world: &dyn World) -> Self {
        let (mut scope, places) = (Self::default(), world.places());
        let user = places.home.as_deref().and_then(Path::file_name).map(Path::new);
        for (name, path) in [
            ("PWD", Some(folder)),
            ("HOME", places.home.as_deref()),
            ("TMPDIR", places.temp.as_deref()),
            ("USER", user),
        ] {
            if let Some(path) = path {
                scope.export(name, &Value::from_outside(&path.to_string_lossy()));
            }
        }
        scope
    }

    /// The scope of a command that this one runs on `host`.
    pub fn on(&self, host: Host) -> Self {
        if host == Host::Local {
            return self.clone();
        }
        let (is_excused, wrapper_words) = (self.is_excused, self.wrapper_words.clone());
        let mut far =
            Self { host: host.max(self.host), may_be_remote: true, is_excused, wrapper_words, ..Self::default() };
        // As in `docker exec -e RAILS_ENV=test`.
        for (name, value) in self.wrapper_words.iter().filter_map(|word| word.split_once('=')) {
            far.export(name, value);
        }
        far.export("HOME", FAR_HOME);
        far.export("PWD", if host == Host::Ssh { FAR_HOME } else { UNKNOWN });
        far
    }

    /// The scope of a new shell, which inherits only what is exported.
    pub fn child(&self, arguments: &[Value]) -> Self {
        let mut child = Self { is_tested: false, options: ShellOptions::default(), ..self.subshell() };
        Rc::make_mut(&mut child.variables).retain(|_, variable| variable.is_exported);
        if let Some((name, arguments)) = arguments.split_first() {
            child.set("0", name);
            child.set_array("@", arguments.to_vec());
        }
        child
    }

    pub fn subshell(&self) -> Self {
        Self { traps: Vec::new(), ..self.clone() }
    }

    pub fn values(&self, name: &str) -> Option<Vec<Value>> {
        let all = |name: &str| self.variables.get(name).map(|variable| variable.values.clone());
        match name.parse::<usize>() {
            Ok(position @ 1..) => {
                let arguments = all("@")?;
                // One that is wholly unknown may be several.
                let may_be_more = arguments.len() < position && arguments.iter().any(|it| value::is_opaque(it));
                (!may_be_more).then(|| arguments.into_iter().skip(position - 1).take(1).collect())
            }
            _ if name == "#" => {
                let arguments = all("@").filter(|arguments| !arguments.iter().any(|it| value::is_opaque(it)))?;
                Some(vec![Value::derived(arguments.len().to_string())])
            }
            _ => all(if name == "*" { "@" } else { name }),
        }
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.variables.get(name)?.values.first().map(Value::as_str)
    }

    pub fn exported(&self, name: &str) -> Option<&str> {
        self.variables.get(name).filter(|variable| variable.is_exported).and_then(|_| self.value(name))
    }

    /// Each variable that has a value, and whether it is exported.
    pub fn names(&self) -> impl Iterator<Item = (&str, bool)> {
        self.variables.iter().map(|(name, variable)| (name.as_str(), variable.is_exported))
    }

    pub fn has_same_variables(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.variables, &other.variables) || self.variables == other.variables
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.set_array(name, vec![Value::derived(value)]);
    }

    pub fn set_array(&mut self, name: &str, values: Vec<Value>) {
        let variable = self.variable(name);
        (variable.values, variable.guess, variable.may_be_unset) = (values, None, false);
    }

    /// The scope in which a script's condition is worked out, where a variable that may be unset settles nothing.
    pub(super) fn for_condition(&self) -> Self {
        let mut scope = self.clone();
        for (name, _) in self.variables.iter().filter(|(_, variable)| variable.may_be_unset) {
            scope.set(name, UNKNOWN);
        }
        scope
    }

    pub(super) fn guess(&self, name: &str) -> Option<&[Value]> {
        self.variables.get(name)?.guess.as_deref()
    }

    pub fn export(&mut self, name: &str, value: &str) {
        self.set(name, value);
        self.mark_exported(name);
    }

    pub fn mark_exported(&mut self, name: &str) {
        self.variable(name).is_exported = true;
    }

    fn variable(&mut self, name: &str) -> &mut Variable {
        let inherited = || Variable { values: vec![Value::unknown()], ..Variable::default() };
        Rc::make_mut(&mut self.variables).entry(name.to_owned()).or_insert_with(inherited)
    }

    pub fn enter_function(&mut self) {
        self.hidden.push(BTreeMap::new());
    }

    pub fn make_local(&mut self, name: &str) {
        if let Some(hidden) = self.hidden.last_mut() {
            hidden.entry(name.to_owned()).or_insert_with(|| self.variables.get(name).cloned());
        }
    }

    pub fn leave_function(&mut self) {
        for (name, outer) in self.hidden.pop().unwrap_or_default() {
            match outer {
                Some(variable) => *self.variable(&name) = variable,
                None => _ = Rc::make_mut(&mut self.variables).remove(&name),
            }
        }
    }

    pub(super) fn define(&mut self, name: &str, function: Function) {
        Rc::make_mut(&mut self.functions).insert(name.to_owned(), function);
    }

    pub(super) fn function(&self, name: &str) -> Option<Function> {
        self.functions.get(name).cloned()
    }

    pub fn folder(&self) -> &str {
        self.value("PWD").unwrap_or(UNKNOWN)
    }

    pub fn enter(&mut self, folder: &str) {
        let (left, entered) = (self.folder().to_owned(), self.absolute(folder));
        self.set("OLDPWD", &left);
        self.export("PWD", &entered);
    }

    /// The word as a path from the root, or from a folder that isn't known.
    pub fn absolute(&self, word: &str) -> String {
        if word.len() > LONGEST_PATH || self.folder().len() > LONGEST_PATH {
            Value::rewritten(word).to_string()
        } else if word.starts_with('/') || value::starts_unknown(word) {
            word.to_owned()
        } else {
            format!("{}/{word}", self.folder())
        }
    }

    pub fn note_wrapper(&mut self, words: &[Value]) {
        self.wrapper_words.extend_from_slice(words);
    }

    /// Whether a wrapper with a verb, as in `aws-vault exec` and `doppler run`, stands around the call.
    pub fn is_wrapped(&self) -> bool {
        self.wrapper_words.iter().any(|word| matches!(word.as_str(), "exec" | "run"))
    }

    /// Every word and exported value, outside the call's own words, that could name the environment it runs against.
    pub fn settings(&self) -> impl Iterator<Item = &str> {
        let is_setting = |name: &str, variable: &Variable| {
            variable.is_exported && !listed("*PWD HOME TMPDIR *USER* *PATH *PASS* *SECRET* *TOKEN* *KEY*", name)
        };
        let exported = self.variables.iter().filter(move |(name, variable)| is_setting(name, variable));
        exported.flat_map(|(_, variable)| &variable.values).chain(&self.wrapper_words).map(Value::as_str)
    }

    /// Joins the scope of another way through the script: what differs becomes unknown.
    pub fn join(&mut self, other: Self) {
        // Only the ways that go on matter to what follows. One that leaves a loop goes on after it.
        match (self.jump, other.jump) {
            (None, Some(Jump::Exit)) => return,
            (Some(Jump::Exit), None) => return *self = other,
            (ours, theirs) if ours != theirs => self.jump = None,
            _ => {}
        }
        self.options.exits_on_error &= other.options.exits_on_error;
        let folder = common_folder(self.folder(), other.folder());
        for (name, theirs) in other.variables.iter() {
            match self.variables.get(name) {
                Some(ours) if ours.values != theirs.values => {
                    let origins = Value::rewritten(&[ours.values.concat(), theirs.values.concat()].concat());
                    let is_known = |values: &&Vec<Value>| values.iter().all(|value| value::is_known(value));
                    let ways = [Some(&theirs.values), Some(&ours.values), theirs.guess.as_ref(), ours.guess.as_ref()];
                    let guess = ways.into_iter().flatten().find(is_known).cloned();
                    self.set(name, &origins);
                    self.variable(name).guess = guess;
                }
                Some(_) if theirs.may_be_unset => self.variable(name).may_be_unset = true,
                Some(_) => {}
                // Set on one way only, as in `if …; then dir=$(mktemp -d); fi`, and presumably used on that way only.
                None => *self.variable(name) = Variable { may_be_unset: true, ..theirs.clone() },
            }
        }
        let only_ours: Vec<String> =
            self.variables.keys().filter(|name| !other.variables.contains_key(*name)).cloned().collect();
        only_ours.iter().for_each(|name| self.variable(name).may_be_unset = true);
        self.set("PWD", &folder);
        if !Rc::ptr_eq(&self.functions, &other.functions) {
            other.functions.iter().for_each(|(name, function)| self.define(name, function.clone()));
        }
        let new_traps: Vec<_> = other.traps.into_iter().filter(|trap| !self.traps.contains(trap)).collect();
        self.traps.extend(new_traps);
        let new_dotenvs: Vec<_> = other.dotenvs.into_iter().filter(|file| !self.dotenvs.contains(file)).collect();
        self.dotenvs.extend(new_dotenvs);
    }
}

fn common_folder(one: &str, other: &str) -> String {
    let (one, other) = (model::paths::fold(one.as_ref()), model::paths::fold(other.as_ref()));
    match one.ancestors().find(|ancestor| other.starts_with(ancestor)) {
        _ if one == other => one.to_string_lossy().into_owned(),
        Some(common) if common.has_root() => format!("{}/{UNKNOWN}", common.display()),
        _ => UNKNOWN.to_string(),
    }
}
