//! Textures of one size and kind share a *page*, which a renderer holds as one array. Materials that read the same pages share
//! their draws.

use std::mem::{Discriminant, discriminant};

use rustc_hash::FxHashMap;

use crate::handle::TextureId;
use crate::list::TextureSource;
use crate::texture::{BlockFormat, Texels, Texture};

/// The most textures in a page, which is WebGPU's default limit on layers, and the most texels.
const MAX_TEXTURES: u64 = 256;
const MAX_TEXELS: u64 = 1 << 26;

/// It ends with the format and the number of levels of each compressed copy.
type Kind = ([u32; 2], Discriminant<Texels>, Vec<(BlockFormat, usize)>);

fn kind_of(texture: &Texture) -> Kind {
    let blocks = texture.compressed.iter().map(|it| (it.format, it.levels.len()));
    (texture.size, discriminant(&texture.texels), blocks.collect())
}

#[derive(Debug, Clone, Default)]
pub(super) struct Pages {
    /// By the index of the texture.
    of_textures: FxHashMap<u32, u32>,
    /// Each page's kind, and how many more it can take.
    all: Vec<(Kind, u64)>,
    with_room: FxHashMap<Kind, Vec<u32>>,
}

impl Pages {
    pub(super) fn source_of(&self, id: TextureId) -> TextureSource {
        self.of_textures.get(&id.index()).map_or(TextureSource::Own(id), |&page| TextureSource::Page(page))
    }

    /// Follows a texture that is new, changed or, with `None`, removed. Returns whether its source is another now.
    pub(super) fn place(&mut self, id: TextureId, texture: Option<&Texture>) -> bool {
        let kind = texture.filter(|texture| texture.texels != Texels::External).map(kind_of);
        if kind.as_ref() == self.of_textures.get(&id.index()).map(|&page| &self.all[page as usize].0) {
            return false;
        }
        if let Some(page) = self.of_textures.remove(&id.index()) {
            let (old, room) = &mut self.all[page as usize];
            self.with_room.entry(old.clone()).or_default().extend((*room == 0).then_some(page));
            *room += 1;
        }
        if let Some(kind @ ([width, height], ..)) = kind {
            let with_room = self.with_room.entry(kind.clone()).or_default();
            let page = with_room.pop().unwrap_or_else(|| {
                self.all.push((kind, (MAX_TEXELS / (u64::from(width) * u64::from(height))).clamp(1, MAX_TEXTURES)));
                self.all.len() as u32 - 1
            });
            self.all[page as usize].1 -= 1;
            with_room.extend((self.all[page as usize].1 > 0).then_some(page));
            self.of_textures.insert(id.index(), page);
        }
        true
    }
}
