//! Meshes, materials and textures. Each is listed when it is first used.

use std::sync::LazyLock;

use glam::Affine2;
use scumble_scene::{
    AlphaMode, Filter, Material, MaterialId, MaterialShader, Mesh, MeshId, Sampler, ScalarValues, Scalars, Texels,
    TextureId, TextureRef, Topology, Wrap,
};

use super::json::{Json, Keys, Spell, put_differing, word};
use super::writer::Writer;
use crate::error::Result;
use crate::export::png;
use crate::scene_file::{BUILT_IN_MESHES, Degrees};
use crate::{origins, spelling};

impl<'a> Writer<'a> {
    /// The value of a node's `mesh`.
    pub fn mesh(&mut self, id: MeshId) -> Result<Json> {
        Ok(match self.built_in_name(id)? {
            Some(name) => name.spell(),
            None => self.listed_mesh(id)?.spell(),
        })
    }

    pub fn built_in_name(&mut self, id: MeshId) -> Result<Option<&'static str>> {
        static ALL: LazyLock<[(&str, Mesh); 6]> = LazyLock::new(|| BUILT_IN_MESHES.map(|(name, make)| (name, make())));
        let mesh = self.scene.mesh(id)?;
        Ok(*self.built_in.entry(id).or_insert_with(|| ALL.iter().find(|(_, own)| own == mesh).map(|(name, _)| *name)))
    }

    pub fn listed_mesh(&mut self, id: MeshId) -> Result<usize> {
        if let Some(place) = self.meshes.place(&id) {
            return Ok(place);
        }
        let shared = match (self.built_in_name(id)?, self.pristine.meshes.get(&id)) {
            (Some(name), _) => name.spell(),
            (None, Some(&origin)) => self.taken_from(origin)?,
            (None, None) => {
                let entry = self.own_mesh(self.scene.mesh(id)?);
                return Ok(self.meshes.add(id, entry));
            }
        };
        Ok(self.meshes.share(id, shared))
    }

    fn own_mesh(&mut self, mesh: &'a Mesh) -> Json {
        let (binary, mut keys) = (&mut self.binary, Keys::default().with("name", &mesh.name));
        keys.put_unless("topology", mesh.topology, Topology::Triangles);
        keys.put("positions", binary.array(&mesh.positions));
        let none = || Json::list([0; 0]);
        if !mesh.indices.iter().copied().eq(0..mesh.positions.len() as u32) {
            keys.put("indices", binary.array(&mesh.indices).unwrap_or_else(none));
        }
        keys.put("normals", binary.array(&mesh.normals));
        keys.put("tangents", binary.array(&mesh.tangents));
        keys.put("uvs", binary.array(&mesh.uvs[0]));
        keys.put("second_uvs", binary.array(&mesh.uvs[1]));
        keys.put("colors", binary.array(&mesh.colors));
        keys.put("joints", binary.array(&mesh.joints));
        keys.put("weights", binary.array(&mesh.weights));
        let targets = mesh.morph_targets.iter().map(|target| {
            let offsets =
                [("positions", &target.positions), ("normals", &target.normals), ("tangents", &target.tangents)];
            offsets.into_iter().fold(Keys::default(), |keys, (key, offsets)| keys.with(key, binary.array(offsets)))
        });
        keys.put_list("morph_targets", targets);
        let lods = mesh.lods.iter().map(|lod| {
            Keys::default().with("below", lod.below).with("indices", binary.array(&lod.indices).unwrap_or_else(none))
        });
        keys.put_list("lods", lods);
        keys.put_list("scalars", self.scalars(&mesh.scalars));
        keys.put_list("face_scalars", self.scalars(&mesh.face_scalars));
        keys.spell()
    }

    /// The keys `type` and `values`.
    pub fn scalar_values(&mut self, values: &'a ScalarValues) -> Keys {
        let (kind, values) = match values {
            ScalarValues::U8(values) => ("u8", self.binary.array(values)),
            ScalarValues::U16(values) => ("u16", self.binary.array(values)),
            ScalarValues::F32(values) => ("f32", self.binary.array(values)),
            ScalarValues::F64(values) => ("f64", self.binary.array(values)),
            other => ("f64", self.binary.made_array(&Vec::from_iter(other.iter()))),
        };
        Keys::default().with("type", kind).with("values", values.unwrap_or_else(|| Json::list([0; 0])))
    }

    pub fn scalars(&mut self, all: &'a [Scalars]) -> Vec<Keys> {
        let spell = |scalars: &'a Scalars| {
            let mut keys = Keys::default().with("name", scalars.name());
            keys.append(self.scalar_values(scalars.values()));
            keys
        };
        all.iter().map(spell).collect()
    }

    pub fn material(&mut self, id: MaterialId) -> Result<usize> {
        Ok(match (self.materials.place(&id), self.pristine.materials.get(&id)) {
            (Some(place), _) => place,
            (None, Some(&origin)) => {
                let entry = self.taken_from(origin)?;
                self.materials.share(id, entry)
            }
            (None, None) => {
                let entry = self.own_material(self.scene.material(id)?)?;
                self.materials.add(id, entry)
            }
        })
    }

    fn own_material(&mut self, material: &Material) -> Result<Json> {
        let (mut keys, default) = (Keys::default(), Material::default());
        put_differing!(keys, material, default;
            name, color, color_map, metallic, roughness, emissive, unlit, double_sided, normal_scale, occlusion_strength, transmission, ior,
            thickness, attenuation_color, attenuation_distance, dispersion, specular, specular_color, clearcoat,
            clearcoat_roughness, clearcoat_normal_scale, sheen_color, sheen_roughness, iridescence, iridescence_ior,
            iridescence_thickness, anisotropy, line_width, point_size);
        keys.put("anisotropy_rotation", angle(material.anisotropy_rotation));
        put_alpha_mode(&mut keys, material.alpha_mode);
        let mut bias = Keys::default();
        put_differing!(bias, material.depth_bias, default.depth_bias; constant, slope);
        keys.put("depth_bias", bias.any());
        keys.put("shader", material.shader.as_ref().map(|shader| self.shader(shader)).transpose()?);
        keys.put_list("parameters", &material.parameters);
        let mut textures = Keys::default();
        for (slot, used) in &material.textures {
            textures.put(&spelling::word(slot, '_'), self.texture(Some(used))?);
        }
        Ok(keys.with("textures", textures.any()).spell())
    }

    fn shader(&mut self, shader: &MaterialShader) -> Result<Json> {
        let read = self.borrowed.iter().flat_map(|borrowed| &borrowed.shaders).find(|(known, _)| known == shader);
        Ok(match self.name_of(read.map(|(_, file)| file))? {
            Some(name) => name.spell(),
            None => Keys::default().with("name", shader.name()).with("source", shader.source()).spell(),
        })
    }

    pub fn texture(&mut self, used: Option<&TextureRef>) -> Result<Option<Json>> {
        let Some(&TextureRef { texture: id, sampler, uv_set, uv_transform, .. }) = used else { return Ok(None) };
        let mut mapping = Keys::default();
        let base = if sampler.minify == Filter::Nearest { Sampler::NEAREST } else { Sampler::LINEAR };
        mapping.put_unless("filter", sampler.minify, Filter::Linear);
        mapping.put_unless("magnify", sampler.magnify, base.magnify);
        mapping.put("mipmaps", (sampler.mipmaps != base.mipmaps).then(|| sampler.mipmaps.map_or("none".spell(), word)));
        mapping.put_unless("wrap", sampler.wrap[0], Wrap::Repeat);
        mapping.put_unless("wrap_v", sampler.wrap[1], sampler.wrap[0]);
        mapping.put_unless("uv_set", uv_set, 0);
        mapping.put_unless("matrix", uv_transform.to_cols_array(), Affine2::IDENTITY.to_cols_array());

        let read = self.borrowed.iter().find_map(|borrowed| borrowed.images.get(&id));
        let read = read.filter(|(_, stamp)| origins::texture_stamp(self.scene, id) == Some(*stamp));
        let mut keys = match self.name_of(read.map(|(file, _)| file))? {
            Some(name) if mapping.is_empty() => return Ok(Some(name.spell())),
            Some(name) => Keys::default().with("file", name),
            None => Keys::default().with("index", self.listed_texture(id)?),
        };
        keys.append(mapping);
        Ok(Some(keys.spell()))
    }

    fn listed_texture(&mut self, id: TextureId) -> Result<usize> {
        if let Some(place) = self.textures.place(&id) {
            return Ok(place);
        }
        if let Some(&origin) = self.pristine.textures.get(&id) {
            let entry = self.taken_from(origin)?;
            return Ok(self.textures.share(id, entry));
        }
        let (texture, binary) = (self.scene.texture(id)?, &mut self.binary);
        let keys = Keys::default().with("name", &texture.name);
        let mut keys = match &texture.texels {
            Texels::Rgba8(bytes) => keys.with("encoded", binary.bytes(png::encode(texture.size, bytes)?)),
            Texels::Rgba32Float(values) => keys.with("size", texture.size).with("floats", binary.array(values)),
            _ => keys.with("external", true),
        };
        let copies = texture.compressed.iter().map(|copy| {
            let levels = Json::list(copy.levels.iter().map(|level| binary.bytes(level)));
            Keys::default().with("format", copy.format).with("levels", levels)
        });
        keys.put_list("compressed", copies);
        Ok(self.textures.add(id, keys.spell()))
    }
}

pub(super) fn put_alpha_mode(keys: &mut Keys, mode: AlphaMode) {
    keys.put("alpha_mode", (mode != AlphaMode::Auto).then(|| word(mode)));
    if let AlphaMode::Mask(cutoff) = mode {
        keys.put_unless("alpha_cutoff", cutoff, 0.5);
    }
}

/// `None` for no angle at all.
pub(super) fn angle(radians: f32) -> Option<Degrees> {
    (radians != 0.0).then(|| Degrees::of(radians))
}
