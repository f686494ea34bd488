//! The colour textures of meshes in painter groups. One pixel may need any number of them, so they lie in the art table
//! and not in bindings.
//!
//! An image's first row holds its number of mipmaps. A row for each follows: its size, and the first of its words of
//! sRGB and alpha.

use glam::Vec4;
use rustc_hash::FxHashMap;
use scumble_scene::internal::TextureBinding;
use scumble_scene::{Color, Filter, Scene, Texels, Texture, Wrap};

use super::brush::encode_srgb;
use crate::gpu_scene::Row;
use crate::gpu_scene::art::Heap;

/// The address of each image, by its texture and the stamp of that.
pub(super) type Images = FxHashMap<(u32, u64), u32>;

/// Adds a texture if it is new, and returns its address and its sampler's bits, as `mesh.wesl` reads them.
pub(super) fn add(heap: &mut Heap, images: &mut Images, scene: &Scene, used: &TextureBinding, stamp: u64) -> [u32; 2] {
    let key = (used.texture.index(), stamp);
    let add = || scene.texture(used.texture).map_or(0, |texture| add_mipmaps(heap, texture));
    let address = *images.entry(key).or_insert_with(add);
    let [u, v] = used.sampler.wrap.map(|wrap| match wrap {
        Wrap::Clamp => 1,
        Wrap::Mirror => 2,
        _ => 0,
    });
    let flags = [
        used.sampler.magnify == Filter::Nearest,
        used.sampler.minify == Filter::Nearest,
        used.sampler.mipmaps.is_none(),
    ];
    [address, (4..).zip(flags).fold(u | v << 2, |bits, (place, flag)| bits | u32::from(flag) << place)]
}

fn packed(texel: Vec4) -> u32 {
    let encoded = [encode_srgb(texel.x), encode_srgb(texel.y), encode_srgb(texel.z), texel.w];
    u32::from_le_bytes(encoded.map(|value| (value * 255.0).round() as u8))
}

fn add_mipmaps(heap: &mut Heap, texture: &Texture) -> u32 {
    let mut words: Vec<u32> = match &texture.texels {
        Texels::Rgba8(bytes) => bytes.as_chunks().0.iter().map(|&texel| u32::from_le_bytes(texel)).collect(),
        Texels::Rgba32Float(values) => values.as_chunks().0.iter().map(|&texel| packed(texel.into())).collect(),
        _ => return 0,
    };
    let decoded: [f32; 256] = std::array::from_fn(|byte| Color::from_srgba8([byte as u8; 4]).r);
    let unpacked = |word: u32| {
        let [r, g, b, a] = word.to_le_bytes().map(usize::from);
        Vec4::new(decoded[r], decoded[g], decoded[b], a as f32 / 255.0)
    };
    let [mut width, mut height] = texture.size;
    let mut rows: Vec<Row> = vec![[width.max(height).ilog2() + 1, 0, 0, 0]];
    loop {
        rows.push([width, height, heap.add_words(&words).wrapping_mul(4), 0]);
        if words.len() == 1 {
            return heap.add(&rows);
        }
        let at =
            |x: u32, y: u32| unpacked(words[y.min(height - 1) as usize * width as usize + x.min(width - 1) as usize]);
        let mean = |x: u32, y: u32| packed((at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1)) / 4.0);
        let [columns, lines] = [width, height].map(|side| (side / 2).max(1));
        words = (0..lines).flat_map(|y| (0..columns).map(move |x| mean(2 * x, 2 * y))).collect();
        [width, height] = [columns, lines];
    }
}
