//! `interlock node frontier`, `walk`, `round` and `diagram`

use crate::report::{Report, json_text};
use adapter::Asked;
use model::text::one_line;
use planning::map::{Map, MapNode, NodeMode, Placed, Round};
use serde_json::{Value, json};

/// So that a long chain doesn't print mostly blanks.
const DEEPEST_INDENT: usize = 12;

pub(super) fn frontier(map: &Map, mode: Option<NodeMode>) -> Report {
    listing(&map.frontier(mode), 0, "Nothing is ready.")
}

pub(super) fn walk(map: &Map) -> Report {
    listing(&map.walk().collect::<Vec<_>>(), DEEPEST_INDENT, "The map has no nodes.")
}

fn listing(nodes: &[Placed], deepest_indent: usize, otherwise: &str) -> Report {
    let indented = |(node, depth): &Placed| format!("{}{}\n", "  ".repeat(deepest_indent.min(*depth)), line(node));
    let text = if nodes.is_empty() { otherwise.into() } else { nodes.iter().map(indented).collect::<String>() };
    let placed = |(node, depth): &Placed| Report::new("", described(node)).with("depth", *depth).json;
    Report::new(text, json!({})).with("nodes", nodes.iter().map(placed).collect::<Vec<_>>())
}

pub(super) fn round(round: Round) -> Report {
    match round {
        Round::Dialogs(dialogs) => {
            // Nothing else, so that it can be passed to the tool as it is.
            let input = json!({ "questions": dialogs.iter().map(Asked::from).collect::<Vec<_>>() });
            Report::new(if dialogs.is_empty() { "No question is ready.".into() } else { json_text(&input) }, input)
        }
        Round::Inline { markdown, why } => Report::new(
            format!("Ask these inline, since {why}.\n\n{markdown}"),
            json!({ "inline": markdown, "reason": why }),
        ),
    }
}

pub(super) fn diagram(map: &Map) -> Report {
    let mermaid = map.diagram();
    Report::new(&mermaid, json!({ "mermaid": mermaid }))
}

pub(super) fn line(node: &MapNode) -> String {
    let answer = node.answer.as_deref().map(|answer| answer.replace("\n\n", " / ").replace('\n', " "));
    let answer = answer.map(|answer| format!(" → {}", one_line(&answer, 100))).unwrap_or_default();
    format!("{}  {} [{}, {}]{answer}", node.spell(node.id), one_line(&node.title, 120), node.status, node.mode)
}

pub(super) fn described(node: &MapNode) -> Value {
    let blockers: Vec<String> = node.blocked_by.iter().map(|id| node.spell(*id)).collect();
    json!({
        "id": node.spell(node.id), "title": node.title, "status": node.status, "mode": node.mode, "kind": node.kind,
        "answers": node.answers.map(|id| node.spell(id)), "blocked-by": blockers, "answer": node.answer,
        "place": node.place,
    })
}
