use adapter::Reply;
use snippets::{ROOM, mentions};
use store::Checkout;
use system::Machine;

pub(super) fn expand(prompt: &str, machine: &Machine, reply: &mut Reply) {
    let handles = mentions(prompt);
    if handles.is_empty() {
        return;
    }
    let known = Checkout::at(&machine.project.root, machine.client()).snippets().unwrap_or_else(|problem| {
        reply.to_user.push(format!("Interlock added no snippet: {}", problem.message));
        Vec::new()
    });
    let mut room = ROOM;
    for snippet in handles.iter().filter_map(|handle| known.iter().find(|snippet| snippet.handle == *handle)) {
        let block = snippet.block();
        match room.checked_sub(block.encode_utf16().count() + 2) {
            Some(left) => {
                room = left;
                reply.blocks.push(block);
            }
            None => reply.to_user.push(format!(
                "Interlock left out #{}: a prompt's snippets may have {ROOM} characters.",
                snippet.handle
            )),
        }
    }
}
