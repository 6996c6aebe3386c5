//! As much of a script's shape as decides which calls it makes, and with what.

use std::borrow::Cow;

pub(crate) type Block<'a> = Vec<Statement<'a>>;

pub(crate) enum Statement<'a> {
    Evaluate(Expression<'a>),
    /// Gives a value to a pattern of names in the current function.
    Declare(Expression<'a>, Expression<'a>),
    /// A function that may be called before it is defined.
    Hoist(&'a str, Expression<'a>),
    /// Python's `global` and `nonlocal`.
    Outer(&'a str),
    If(Vec<(Expression<'a>, Block<'a>)>),
    /// The subject, and each arm with its labels. The default has none.
    Switch(Expression<'a>, Vec<(Vec<Expression<'a>>, Block<'a>)>),
    /// The pattern, the items and the body.
    For(Expression<'a>, Expression<'a>, Block<'a>),
    While(Expression<'a>, Block<'a>),
    Try {
        body: Block<'a>,
        handlers: Vec<Block<'a>>,
        finally: Block<'a>,
    },
    Group(Block<'a>),
    Return(Expression<'a>),
    /// `break` and `continue`.
    Leave,
    Raise(Expression<'a>),
}

#[derive(Default)]
pub(crate) enum Expression<'a> {
    #[default]
    Unknown,
    /// A number is a name too.
    Name(&'a str),
    /// `${name}`, by its name without the sigil.
    Scalar(&'a str),
    Text(Cow<'a, str>),
    /// Texts and code by turns, starting with a text.
    Template(Vec<Self>),
    List(Vec<Item<'a>>),
    Record(Vec<Item<'a>>),
    Member(Box<Self>, &'a str),
    Index(Box<[Self; 2]>),
    /// `list[start:]`.
    Tail(Box<[Self; 2]>),
    Call(Box<Call<'a>>),
    Not(Box<Self>),
    Binary(&'a str, Box<[Self; 2]>),
    /// The condition and the two outcomes.
    Choice(Box<[Self; 3]>),
    Assign(&'a str, Box<[Self; 2]>),
    /// The element, the pattern, the items and the condition.
    Comprehension(Box<[Self; 4]>),
    /// Something whose value isn't worked out, though its parts run.
    Opaque(Vec<Self>),
    Function(Box<Function<'a>>),
    /// The base, and the members.
    Class(Box<Self>, Block<'a>),
    Import(Cow<'a, str>),
}

pub(crate) struct Item<'a> {
    pub key: Option<Cow<'a, str>>,
    pub value: Expression<'a>,
    pub is_spread: bool,
}

pub(crate) struct Call<'a> {
    pub callee: Expression<'a>,
    pub arguments: Vec<Item<'a>>,
    /// Whether the one argument is a template that follows the callee, as in ``sql`…` ``.
    pub is_tag: bool,
    pub offset: usize,
}

#[derive(Default)]
pub(crate) struct Function<'a> {
    pub name: &'a str,
    pub parameters: Vec<Parameter<'a>>,
    pub body: Block<'a>,
    pub decorators: Vec<Expression<'a>>,
}

pub(crate) struct Parameter<'a> {
    pub pattern: Expression<'a>,
    pub default: Option<Expression<'a>>,
    pub takes: Takes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    One,
    TheRest,
    Keywords,
}

impl<'a> Item<'a> {
    pub fn plain(value: Expression<'a>) -> Self {
        Self { key: None, value, is_spread: false }
    }
}
