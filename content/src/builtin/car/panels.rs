//! Carves the car's skin into windows and panels. Only the left half is carved, then mirrored.

use super::form::{self, arch, cabin_side, deck, floor, nose, roof, tail};
use super::palette::Palette;
use super::{Layers, fascia, fittings};
use crate::builtin::modelling::math::within;
use crate::builtin::modelling::{Kit, Shape, Vec3, Vertex, mesh_surface, vec3};

/// Fine enough for a dent to look round.
const CELL: f32 = 0.06;
const SEAM_WIDTH: f32 = 0.007;
const PANEL_THICKNESS: f32 = 0.025;
const WHEEL_WELL_X: f32 = 0.56;

pub(super) fn add(kit: &mut Kit, palette: &Palette) {
    let mut skin =
        mesh_surface(form::body, vec3(-1.5 * CELL, 0.0, -2.4), vec3(1.0, 1.45, 2.4), CELL);
    let mut shop = BodyShop { skin: skin.take(|p| 1e-5 - p.x), body: Vec::new(), kit, palette };
    shop.cut_wheel_wells();
    shop.cut_screens();
    let door_glass = shop.cut_side_windows();
    shop.body.extend(fascia::headlight(&mut shop.skin, palette));
    shop.body.extend(fascia::tail_light(&mut shop.skin, palette));
    shop.cut_lids();
    shop.cut_bumpers();
    shop.cut_doors(door_glass);
    shop.finish_body();
}

struct BodyShop<'a> {
    /// What has not been cut away yet.
    skin: Shape,
    /// What stays on the body when every part has come off.
    body: Layers,
    kit: &'a mut Kit,
    palette: &'a Palette,
}

impl BodyShop<'_> {
    fn cut_wheel_wells(&mut self) {
        let opening = self.skin.take(|p| arch(p).max(WHEEL_WELL_X - p.x));
        let inner = |vertex: &Vertex| vec3(WHEEL_WELL_X, vertex.position.y, vertex.position.z);
        let back_wall = opening.backing(0.0).flipped().map(|it| Vertex::new(inner(&it), Vec3::x()));
        let well = opening.walls(inner) + back_wall;
        let underside = self.skin.take(|p| (-floor(p) - 0.012).max(p.x - 0.8).max(p.z.abs() - 1.7));
        self.body.push((self.palette.cavity, well + underside));
    }

    fn cut_screens(&mut self) {
        let windscreen =
            |p| within([cabin_side(p) + 0.075, 0.03 - deck(p), 0.1 - 0.12 * p.x * p.x - p.z], 0.1);
        let rear_window = |p| within([cabin_side(p) + 0.15, 0.035 - deck(p), p.z + 0.88], 0.14);
        let glass = [self.glaze(windscreen, 0.022), self.glaze(rear_window, 0.02)];
        for (name, glass) in ["windscreen", "rear_window"].into_iter().zip(glass) {
            self.kit.part(name, None, [(self.palette.glass, glass.paired())]);
        }
    }

    /// Returns the pane that belongs to the door.
    fn cut_side_windows(&mut self) -> Shape {
        let opening = |p: Vec3| {
            let kick = -1.12 - 1.1 * deck(p) - p.z;
            within([0.035 - deck(p), roof(p) + 0.075, 0.6 * kick], 0.04)
        };
        let mut glass = self.glaze(opening, 0.014);
        let door_glass = glass.take(|p| behind_door(p) + 0.035);
        let pillar = glass.take(|p| behind_door(p) - 0.035);
        self.body.push((self.palette.trim, pillar.backing(PANEL_THICKNESS)));
        self.body.push((self.palette.gloss_black, pillar));
        self.add_sides("window_rear", [None; 2], vec![(self.palette.glass, glass)]);
        door_glass
    }

    /// Cuts out a pane, and leaves a black surround on the body.
    fn glaze(&mut self, outline: impl Fn(Vec3) -> f32, surround: f32) -> Shape {
        let mut frame = self.skin.take(|p| outline(p) - surround);
        let glass = frame.take(outline);
        self.body.push((self.palette.gloss_black, frame.clone().flipped() + frame));
        glass
    }

    fn cut_lids(&mut self) {
        let hood = self.cut_panel(|p| {
            let side = p.x - 0.7 + 0.16 * (p.z - 1.0).max(0.0).powi(2);
            within([side, 1.0 - 0.3 * p.x * p.x - p.z, nose(p) + 0.14, 0.6 - p.y], 0.1)
        });
        let boot =
            self.cut_panel(|p| within([p.x - 0.6, p.z + 1.86 - 0.2 * p.x * p.x, 0.69 - p.y], 0.08));
        self.add_across("hood", self.painted(hood));
        let lid = [self.painted(boot), fittings::spoiler(self.palette)].concat();
        self.add_across("boot", lid);
    }

    fn cut_bumpers(&mut self) {
        let mut front = self.cut_panel(|p| (1.6 - p.z).max((p.y - 0.63).min(-nose(p) - 0.135)));
        let intakes = fascia::front_openings(&mut front, self.palette);
        let bumper = self.add_across("bumper_front", [self.painted(front), intakes].concat());
        self.kit.part("plate_front", Some(bumper), fittings::plate(self.palette, 0.385, 1.0));

        let mut rear = self.cut_panel(|p| (p.z + 1.6).max(p.y - 0.67 + 0.1 * tail(p)));
        let diffuser = fascia::rear_openings(&mut rear, self.palette);
        let layers = [self.painted(rear), diffuser, fittings::exhausts(self.palette)].concat();
        let bumper = self.add_across("bumper_rear", layers);
        self.kit.part("plate_rear", Some(bumper), fittings::plate(self.palette, 0.52, -1.0));
    }

    fn cut_doors(&mut self, glass: Shape) {
        let door = self.cut_panel(|p| {
            let ahead = p.z - 0.84 + 0.9 * (p.y - 0.5).powi(2);
            within([ahead, behind_door(p), 0.27 - p.y], 0.14).max(deck(p) - 0.03).max(0.72 - p.x)
        });
        let layers = [self.painted(door), fittings::on_door(self.palette)].concat();
        let doors = self.add_sides("door", [None; 2], layers);
        self.add_sides("window", doors.map(Some), vec![(self.palette.glass, glass)]);
    }

    fn finish_body(mut self) {
        let lining = self.skin.backing(PANEL_THICKNESS);
        let sill = self.skin.take(|p| p.y - 0.21);
        let mut layers = std::mem::take(&mut self.body);
        layers.push((self.palette.trim, lining + sill));
        layers.push((self.palette.paint, std::mem::take(&mut self.skin)));
        self.add_across("body", layers);
    }

    /// Cuts out a panel, and leaves a dark seam round it on the body.
    fn cut_panel(&mut self, outline: impl Fn(Vec3) -> f32) -> Shape {
        let mut seam = self.skin.take(|p| outline(p) - SEAM_WIDTH / 2.0);
        let panel = seam.take(|p| outline(p) + SEAM_WIDTH / 2.0);
        self.body.push((self.palette.cavity, seam));
        panel
    }

    fn painted(&self, panel: Shape) -> Layers {
        vec![(self.palette.trim, panel.backing(PANEL_THICKNESS)), (self.palette.paint, panel)]
    }

    /// Adds one part that spans both halves.
    fn add_across(&mut self, name: &str, half: Layers) -> usize {
        let whole = half.into_iter().map(|(material, shape)| (material, shape.paired()));
        self.kit.part(name, None, whole)
    }

    /// Adds a left and a right part.
    fn add_sides(&mut self, name: &str, parents: [Option<usize>; 2], left: Layers) -> [usize; 2] {
        let right = left.clone().into_iter().map(|(material, shape)| (material, shape.mirrored()));
        [
            self.kit.part(&format!("{name}_left"), parents[0], left),
            self.kit.part(&format!("{name}_right"), parents[1], right),
        ]
    }
}

/// The distance behind the door's rear edge, which leans back as it climbs.
fn behind_door(p: Vec3) -> f32 {
    -0.36 - 0.24 * (p.y - 0.27) - p.z
}
