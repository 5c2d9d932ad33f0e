//! The sending side of X11's drag and drop, as a file manager plays it.

use std::error::Error;
use std::path::Path;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

const XDND_VERSION: u32 = 5;

/// Drops a file on a window, and returns once the window has taken it.
pub fn drop_file(display: &str, target: u32, path: &Path) -> Result<(), Box<dyn Error>> {
    let (x, screen) = x11rb::connect(Some(display))?;
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (source, root) = (x.generate_id()?, x.setup().roots[screen].root);
    x.create_window(
        0,
        source,
        root,
        0,
        0,
        1,
        1,
        0,
        WindowClass::INPUT_ONLY,
        0,
        &Default::default(),
    )?;
    x.set_selection_owner(source, atom("XdndSelection"), 0_u32)?;
    let send = |name: &str, [a, b, c, d]: [u32; 4]| {
        let message = ClientMessageEvent::new(32, target, atom(name), [source, a, b, c, d]);
        x.send_event(false, target, EventMask::NO_EVENT, message).and_then(|_| x.flush())
    };
    send("XdndEnter", [XDND_VERSION << 24, atom("text/uri-list"), 0, 0])?;
    send("XdndPosition", [0, 0, 0, atom("XdndActionCopy")])?;

    loop {
        match super::wait_for("the window to take the file", || x.poll_for_event().unwrap()) {
            Event::SelectionRequest(request) => {
                let list = format!("file://{}\r\n", path.display()).replace(' ', "%20");
                let (requestor, property) = (request.requestor, request.property);
                x.change_property8(
                    PropMode::REPLACE,
                    requestor,
                    property,
                    request.target,
                    list.as_bytes(),
                )?;
                let answer = SelectionNotifyEvent {
                    response_type: SELECTION_NOTIFY_EVENT,
                    sequence: 0,
                    time: request.time,
                    requestor,
                    selection: request.selection,
                    target: request.target,
                    property,
                };
                x.send_event(false, requestor, EventMask::NO_EVENT, answer)?;
                send("XdndDrop", [0; 4])?;
            }
            Event::ClientMessage(message) if message.type_ == atom("XdndFinished") => return Ok(()),
            _ => {}
        }
    }
}
