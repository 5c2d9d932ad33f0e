//! A material's declared parameters as a GLSL struct, and as the uniform that fills it.
//!
//! Switches and textures are left out: they become features and samplers.

use crumple_content::{Parameter, Value};

use super::declare::glsl;

pub fn declaration(name: &str, parameters: &[Parameter]) -> String {
    let member = |parameter: &Parameter| {
        let kind = match &parameter.value {
            Value::Numbers(numbers) => ["float", "vec2", "vec3", "vec4"][numbers.len() - 1],
            Value::Whole(_) => "uint",
            Value::Switch(_) | Value::Text(_) => return None,
        };
        Some(format!("    {kind} {};\n", parameter.member))
    };
    format!("struct {name} {{\n{}}};\n", parameters.iter().filter_map(member).collect::<String>())
}

/// The words of that struct, laid out by std140.
pub fn pack(parameters: &[Parameter]) -> Vec<u32> {
    let mut words = Vec::new();
    let mut append = |member: &[u32]| {
        let alignment = glsl::alignment(size_of_val(member)) / size_of::<u32>();
        words.resize(words.len().next_multiple_of(alignment), 0);
        words.extend(member);
    };
    for parameter in parameters {
        match &parameter.value {
            Value::Numbers(numbers) => append(bytemuck::cast_slice(numbers)),
            Value::Whole(bits) => append(&[*bits]),
            Value::Switch(_) | Value::Text(_) => {}
        }
    }
    words.resize(words.len().next_multiple_of(4), 0);
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_fills_the_gap_after_a_vec3_and_a_vec2_starts_on_an_even_word() {
        let numbers = |count| Value::Numbers(vec![f32::from_bits(count as u32); count]);
        let values =
            [numbers(1), numbers(3), Value::Switch(true), Value::Whole(9), numbers(1), numbers(2)];
        let parameters = values.map(|value| Parameter {
            name: "",
            member: "m",
            help: "",
            value,
            range: 0.0..=0.0,
            choices: &[],
        });
        assert_eq!(pack(&parameters), [1, 0, 0, 0, 3, 3, 3, 9, 1, 0, 2, 2]);
        assert_eq!(
            declaration("S", &parameters[1..4]),
            "struct S {\n    vec3 m;\n    uint m;\n};\n"
        );
    }
}
