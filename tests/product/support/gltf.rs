//! Builds glTF files number by number.

use serde_json::{Value, json};

use super::Sandbox;

/// A document with one buffer, seen by an orthographic camera: X and Y from -2 to 2 fill a square
/// picture.
pub struct Gltf {
    pub json: Value,
    bytes: Vec<u8>,
}

impl Gltf {
    /// Node 0 draws mesh 0, and material 0 is unlit green.
    pub fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 10]}],
            "cameras": [{"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 1, "zfar": 20}}],
            "materials": [Self::unlit([0, 1, 0])],
            "accessors": [],
            "bufferViews": [],
        });
        Self { json, bytes: Vec::new() }
    }

    pub fn unlit([red, green, blue]: [u8; 3]) -> Value {
        json!({"pbrMetallicRoughness": {"baseColorFactor": [red, green, blue, 1]}, "extensions": {"KHR_materials_unlit": {}}})
    }

    /// Adds an accessor, and returns its index.
    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let (offset, kind) = (self.bytes.len(), ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1]);
        self.bytes.extend(elements.as_flattened().iter().flat_map(|it| it.to_le_bytes()));
        let view =
            json!({"buffer": 0, "byteOffset": offset, "byteLength": self.bytes.len() - offset});
        let view = self.push("bufferViews", view);
        self.push("accessors", json!({"bufferView": view, "componentType": 5126, "count": elements.len(), "type": kind}))
    }

    /// Adds to a list, and returns the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        self.json[list] = items.into();
        self.json[list].as_array().unwrap().len() - 1
    }

    /// Makes mesh 0 a square about the origin that faces the camera: bottom corners, then top.
    pub fn square(&mut self, half: f32) {
        let corners =
            [[-half, -half, 0.0], [half, -half, 0.0], [-half, half, 0.0], [half, half, 0.0]];
        let positions = self.floats(&corners);
        self.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": positions}, "mode": 5, "material": 0}]}]);
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Adds a clip of one second that drives one part of one node.
    pub fn clip(
        &mut self,
        name: &str,
        (node, path): (usize, &str),
        interpolation: &str,
        output: usize,
    ) {
        let input = self.floats(&[[0.0], [1.0]]);
        self.push(
            "animations",
            json!({
                "name": name,
                "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
                "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
            }),
        );
    }

    /// Writes `model.gltf` and its buffer.
    pub fn write(&mut self, sandbox: &Sandbox) {
        self.json["buffers"] = json!([{"uri": "model.bin", "byteLength": self.bytes.len()}]);
        sandbox.write("model.bin", &self.bytes);
        sandbox.write("model.gltf", self.json.to_string());
    }
}
