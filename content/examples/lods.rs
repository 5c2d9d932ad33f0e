//! Prints how long each model takes to load, and what it costs to draw at each distance.
//!
//! `cargo run -p crumple-content --example lods -- MODEL...`

use std::path::PathBuf;
use std::time::Instant;

use crumple_content::{Geometry, Lod, Model, load_model};

/// Allowed errors, in millimetres on a model scaled to the length of a car.
const ERRORS: [f32; 9] = [0.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0];
const CAR_LENGTH: f32 = 4.5;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::env::args_os().skip(1).map(PathBuf::from) {
        let cache = tempfile::tempdir()?;
        println!("{}", path.display());
        let mut model = Model::default();
        for state in ["cold", "warm"] {
            let start = Instant::now();
            model = load_model(&path, Some(cache.path()))?;
            println!("  {state} load: {} ms", start.elapsed().as_millis());
        }
        println!("  error (mm)  triangles  in shadows");
        for millimetres in ERRORS {
            let error = millimetres / 1000.0 * model.bounds().size().max() / CAR_LENGTH;
            let shaded = triangles(&model, error, |geometry| &geometry.lods);
            let shadow = triangles(&model, error, |geometry| &geometry.shadow_lods);
            println!("  {millimetres:>10} {shaded:>10} {shadow:>11}");
        }
    }
    Ok(())
}

/// The model's triangles, with each piece at its coarsest level within `error`.
fn triangles(model: &Model, error: f32, chain: fn(&Geometry) -> &[Lod]) -> u32 {
    let pieces = model.assembly().pieces;
    let counts = pieces.iter().filter_map(|piece| {
        let axes = piece.assembly_from_geometry.fixed_view::<3, 3>(0, 0);
        let scale = axes.column_iter().map(|axis| axis.norm()).fold(0.0, f32::max);
        let levels = chain(&model.geometries[piece.primitive.geometry]);
        Some(levels.iter().rfind(|lod| lod.error * scale <= error)?.index_count / 3)
    });
    counts.sum()
}
