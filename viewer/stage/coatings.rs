//! A body's dirt and glass, in the form that the renderer takes.

use crumple_content::rig::{GlassKind, Role};
use crumple_renderer::{DirtOrder, Pane, PaneBreak, WheelDirt};
use crumple_sim::{Body, Coat, DirtSettings, LayerOrder, Layers, Placement};

pub(super) fn dirt_order(settings: &DirtSettings) -> DirtOrder {
    DirtOrder { fixed: settings.fixed_ranks(), overlays: settings.overlays() }
}

fn role(body: &Body, placement: &Placement) -> Role {
    body.design().rig().groups[placement.group].role
}

/// The dirt of the panel that a placement is.
pub(super) fn layers<'a>(body: &'a Body, placement: &Placement) -> &'a Layers {
    body.dirt().layers(if let Role::Part(part) = role(body, placement) { Some(part) } else { None })
}

/// The dirt of the wheel that a placement is, or turns with.
pub(super) fn wheel_dirt(
    body: &Body,
    placement: &Placement,
    order: LayerOrder,
) -> Option<WheelDirt> {
    let (Role::Wheel(wheel) | Role::Hub(wheel)) = role(body, placement) else { return None };
    let Coat { cover, ranks } = body.dirt().wheels().nth(wheel)?;
    Some(WheelDirt { cover, ranks: if order == LayerOrder::Fixed { [0.0; 4] } else { ranks } })
}

/// The broken panes of a placement, whose damage is the frame's body number `index`.
pub(super) fn panes(
    body: &Body,
    placement: &Placement,
    index: usize,
) -> impl Iterator<Item = Pane> {
    let (states, group) = (&body.glass().0, placement.group);
    let own = body
        .design()
        .panes()
        .filter(move |(pane, _, shape)| shape.group == group && !states[*pane].cracks.is_empty());
    own.map(move |(pane, spec, shape)| Pane {
        body: index,
        center: shape.center,
        normal: shape.normal,
        bulge: shape.bulge,
        edges: shape.edges().collect(),
        cracks: states[pane].cracks.iter().map(|crack| (crack.point, crack.radius)).collect(),
        state: match spec.kind {
            _ if !states[pane].has_failed => PaneBreak::Cracked,
            GlassKind::Laminated => PaneBreak::Crazed,
            GlassKind::Tempered => PaneBreak::Shattered,
        },
    })
}
