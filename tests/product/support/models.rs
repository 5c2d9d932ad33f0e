//! Small glTF files for tests, written as exporters write them: JSON, a buffer and a texture.

use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use super::Sandbox;

/// A glTF document whose one mesh is a white, unlit cube two metres wide, textured by `skin.png`.
/// It writes that image, in `color`, and the buffer.
pub fn cube_document(sandbox: &Sandbox, color: [u8; 3]) -> Value {
    let corner = |index: u32| [1, 2, 4].map(|axis| if index & axis == 0 { -1.0_f32 } else { 1.0 });
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corners = faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).flat_map(corner);
    let numbers = corners.chain([0.5; 72]);
    sandbox.write("cube.bin", numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
    sandbox.write("skin.png", png(color));
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{
            "name": "skin",
            "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
            "extensions": {"KHR_materials_unlit": {}},
        }],
        "extensionsUsed": ["KHR_materials_unlit"],
        "textures": [{"source": 0}],
        "images": [{"uri": "skin.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3", "min": [-1, -1, -1], "max": [1, 1, 1]},
            {"bufferView": 0, "byteOffset": 432, "componentType": 5126, "count": 36, "type": "VEC2"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 720}],
        "buffers": [{"uri": "cube.bin", "byteLength": 720}],
    })
}

/// A PNG file of one colour.
pub fn png(color: [u8; 3]) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    RgbImage::from_pixel(4, 4, Rgb(color)).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}
