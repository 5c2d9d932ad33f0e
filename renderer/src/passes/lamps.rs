//! Point and spot lights. The view is cut into cells, and a pixel pays only for the lamps that
//! reach its cell.

use crumple_content::Lamp;

use super::Context;
use crate::backend::Slice;
use crate::error::Result;
use crate::graph::{Bindings, Graph};
use crate::pipelines::Program;
use crate::shared::feature;
use crate::shared::models::{
    self as shared, LAMP_COLUMNS, LAMP_ROWS, LAMP_SLICES, LampGrid, MAX_LAMPS,
};

const CELLS: [u32; 3] = [LAMP_COLUMNS, LAMP_ROWS, LAMP_SLICES];
type Cell = [u32; 1 + MAX_LAMPS as usize / 32];

pub struct Lamps {
    grid: Slice,
    lamps: Slice,
    cells: Slice,
}

impl Lamps {
    pub fn bind(&self, bindings: Bindings) -> Bindings {
        self.bind_list(bindings).read("lamp_cells", &self.cells)
    }

    fn bind_list(&self, bindings: Bindings) -> Bindings {
        bindings.read("lamp_grid", &self.grid).read("lamps", &self.lamps)
    }
}

pub fn render(graph: &mut Graph, context: &Context) -> Result<Lamps> {
    let (planes, eye, forward) =
        (context.view.planes(), context.view.eye(), context.view.forward());
    let is_in_view = |lamp: &&Lamp| {
        let center = lamp.position.to_homogeneous();
        lamp.range > 0.0
            && planes
                .iter()
                .all(|plane| plane.dot(&center) + lamp.range * plane.xyz().norm() >= 0.0)
    };
    let mut seen: Vec<_> = context.lamps.iter().filter(is_in_view).collect();
    if seen.len() > MAX_LAMPS as usize {
        let distance = |lamp: &Lamp| (lamp.position - eye).norm() - lamp.range;
        seen.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        seen.truncate(MAX_LAMPS as usize);
    }
    let far =
        seen.iter().map(|it| (it.position - eye).dot(&forward) + it.range).fold(1e-6, f32::max);
    let is_on = context.has(feature::LAMPS);
    let lamps = Lamps {
        grid: graph.stage(&[LampGrid { count: seen.len() as u32, far }])?,
        lamps: graph.stage(&seen.into_iter().map(record).collect::<Vec<_>>())?,
        cells: graph
            .buffer::<Cell>("lamp cells", if is_on { CELLS.iter().product() } else { 0 })?,
    };
    if is_on {
        let bindings = lamps.bind_list(context.bindings()).write("lamp_cells", &lamps.cells);
        graph.compute("lamps", Program::new(&["lighting/sort_lamps.comp"]), bindings, CELLS);
    }
    Ok(lamps)
}

fn record(lamp: &Lamp) -> shared::Lamp {
    let (cone_scale, cone_offset) = lamp.cone.map_or((0.0, 1.0), |[inner, outer]| {
        let scale = (inner.cos() - outer.cos()).max(1e-3).recip();
        (scale, -outer.cos() * scale)
    });
    shared::Lamp {
        position: lamp.position.into(),
        range: lamp.range,
        direction: lamp.direction.into_inner().into(),
        cone_scale,
        intensity: lamp.intensity,
        cone_offset,
    }
}
