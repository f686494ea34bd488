//! Splats, volumes and colour maps.

use glam::DAffine3;
use scumble_scene::internal::methods::*;
use scumble_scene::{BlendSpace, Category, ColorMap, Splat, Splats, Volume};

use super::json::{Json, Keys, Spell, put_differing};
use super::writer::Writer;

impl Spell for ColorMap {
    fn spell(&self) -> Json {
        let palette = self.palette.name().map_or_else(|| self.palette.colors().spell(), Spell::spell);
        let mut keys =
            Keys::default().with("scalars", &self.scalars).with("palette", palette).with("range", self.range);
        keys.put("scale", self.scale);
        let category =
            |it: &Category| Keys::default().with("value", it.value).with("name", &it.name).with("color", it.color);
        keys.put_list("categories", self.categories.iter().map(category));
        put_differing!(keys, self, Self::default(); nan_color);
        keys.spell()
    }
}

impl<'a> Writer<'a> {
    /// Its numbers are left out if they are those of the `old` ones.
    pub fn splats(&mut self, splats: &'a Splats, old: Option<&Splats>) -> Keys {
        let mut keys = Keys::default();
        if old.is_none_or(|old| old.identity() != splats.identity()) {
            macro_rules! columns {
                ($($key:literal => $field:ident),*) => {$(
                    let column = Vec::from_iter(splats.splats().iter().map(|it: &Splat| it.$field));
                    keys.put($key, self.binary.made_array(&column).unwrap_or_else(|| Json::list([0; 0])));
                )*};
            }
            columns!("positions" => position, "scales" => scale, "rotations" => rotation, "colors" => color, "opacities" => opacity);
            keys.put("harmonics", self.binary.array(splats.harmonics()));
        }
        keys.put_unless("blend_space", splats.blend_space, BlendSpace::Srgb);
        keys.put_unless("antialiased", splats.antialiased, false);
        keys
    }

    /// Its voxels are left out if they are those of the `old` one.
    pub fn volume(&mut self, volume: &'a Volume, old: Option<&Volume>) -> Keys {
        let (voxels, mut keys) = (&volume.voxels, Keys::default());
        if old.is_none_or(|old| old.voxels != *voxels) {
            keys.put("size", voxels.size());
            keys.append(self.scalar_values(voxels.stored()));
            keys.put_unless("rescale", voxels.get_rescale(), [1.0, 0.0]);
            let columns = |affine: DAffine3| glam::DMat4::from(affine).to_cols_array();
            keys.put_unless("placement", columns(voxels.get_placement()), columns(DAffine3::IDENTITY));
        }
        keys.put("mode", volume.mode);
        keys.put("opacity", volume.opacity.as_deref());
        put_differing!(keys, volume, Volume::new(voxels.clone()); color_map, level, slice_normal, slice_position, lit);
        keys
    }
}

/// A colour map as the JSON of its keys.
pub fn color_map_keys(map: &ColorMap) -> String {
    map.spell().as_str().into()
}
