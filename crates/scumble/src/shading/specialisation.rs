//! Generates the module `material`, which specialises the surface function: it declares a material's textures, a function
//! to sample each slot, and which optional layers there are.

use std::fmt::Write;
use std::sync::Arc;

use scumble_scene::MaterialShader;
use scumble_scene::internal::Lobes;

use super::custom;
use crate::error::Result;
use crate::gpu_scene::SLOTS;
use crate::shader::Generated;

/// What decides the code of a surface function.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Specialisation {
    /// For each slot, the number of the texture and sampler that it reads. The others read as white.
    pub(super) slots: [Option<u8>; SLOTS.len()],
    /// A bit for each of those textures that is an array.
    pub(super) arrays: u32,
    pub(super) lobes: Lobes,
    pub(super) shader: Option<MaterialShader>,
}

impl Specialisation {
    /// Pipelines with the material's own shader last as long as `lease` does.
    pub(super) fn generate(&self, lease: &Arc<()>) -> Result<Generated> {
        Ok(match &self.shader {
            None => Generated::new(self.source()),
            Some(shader) => Generated::with_user_code(self.source(), custom::HELPERS, custom::isolated(shader)?, lease),
        })
    }

    fn source(&self) -> String {
        let mut source = String::from(
            "import package::shading::texture_lookup::texture_lookup;\nimport package::shading::types::Fragment;\n",
        );
        for (name, lobe) in Lobes::all().iter_names() {
            let _ = writeln!(source, "const HAS_{name} = {};", self.lobes.contains(lobe));
        }
        let is_array = |pair: u8| self.arrays >> pair & 1 != 0;
        for pair in 0..self.slots.iter().flatten().max().map_or(0, |last| last + 1) {
            let kind = if is_array(pair) { "texture_2d_array" } else { "texture_2d" };
            let _ = writeln!(source, "@group(1) @binding({}) var material_texture_{pair}: {kind}<f32>;", 2 * pair);
            let _ = writeln!(source, "@group(1) @binding({}) var material_sampler_{pair}: sampler;", 2 * pair + 1);
        }
        for (number, ((_, name), pair)) in SLOTS.iter().zip(self.slots).enumerate() {
            let upper = name.to_uppercase();
            let _ = writeln!(source, "const {upper}_SLOT = {number}u;");
            let _ = writeln!(source, "const HAS_{upper}_TEXTURE = {};", pair.is_some());
            let body = pair.map_or("return vec4f(1.0);".into(), |pair| {
                let place = if is_array(pair) { "at.uv, at.layer" } else { "at.uv" };
                format!(
                    "let at = texture_lookup(fragment, {upper}_SLOT); \
                     return textureSampleGrad(material_texture_{pair}, material_sampler_{pair}, {place}, at.dx, at.dy);"
                )
            });
            let _ = writeln!(source, "fn sample_{name}(fragment: Fragment) -> vec4f {{ {body} }}");
        }
        let calls = SLOTS.map(|(_, name)| format!("_ = sample_{name}(fragment); "));
        let _ = writeln!(source, "fn sample_all(fragment: Fragment) {{ {} }}", calls.concat());
        source
    }
}
