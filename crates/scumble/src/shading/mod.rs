//! From a point on any drawable to its colour: the material's surface function, the BRDF, and the lights.
//!
//! Most of it is shaders. A drawable fills in a `Fragment`, `surface.wesl` makes a `Surface` of it, and `lighting.wesl`
//! shades that. The Rust here specialises the surface function to each set of textures, and uploads the lights.

pub(crate) mod albedo;
pub(crate) mod custom;
pub(crate) mod lights;
mod specialisation;
mod texture_sets;

use scumble_scene::ToneMapping;
pub(crate) use texture_sets::TextureSets;

/// The number by which `tone_map_with` knows a tone mapper.
pub(crate) fn tone_mapper(tone_mapping: ToneMapping) -> u32 {
    match tone_mapping {
        ToneMapping::Neutral => 1,
        ToneMapping::Aces => 2,
        ToneMapping::Agx => 3,
        _ => 0,
    }
}
