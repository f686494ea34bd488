//! The meshes, materials and textures that nodes share.

use std::ops::Range;

use rayon::prelude::*;

use super::{Change, Scene};
use crate::error::{Error, Result};
use crate::handle::{Arena, MaterialId, MeshId, TextureId};
use crate::list::{MaterialState, TextureSource};
use crate::material::Material;
use crate::mesh::{Mesh, MeshRecord, MeshVertices};
use crate::node::Part;
use crate::texture::Texture;

/// What the render list and its order depend on in a mesh.
fn structure_of(record: &MeshRecord) -> impl PartialEq + use<> {
    let mesh = &record.mesh;
    let levels: Vec<usize> = mesh.levels().map(<[u32]>::len).collect();
    (mesh.topology, mesh.joints.is_empty(), record.main_joint, mesh.morph_targets.is_empty(), levels, record.is_edges())
}

impl Scene {
    /// Checks a mesh and keeps it for nodes to use.
    pub fn add_mesh(&mut self, mesh: Mesh) -> Result<MeshId> {
        Ok(self.add_record(MeshRecord::new(mesh)?))
    }

    pub(crate) fn add_record(&mut self, record: MeshRecord) -> MeshId {
        let stamp = self.tick();
        MeshId(self.meshes.insert(record, stamp))
    }

    /// Whether a part is the edges of another.
    pub(crate) fn is_edges(&self, part: &Part) -> bool {
        self.meshes.get(part.mesh.0).is_ok_and(|stored| stored.value.is_edges())
    }

    /// A mesh.
    pub fn mesh(&self, id: MeshId) -> Result<&Mesh> {
        Ok(&self.meshes.get(id.0)?.value.mesh)
    }

    /// Every mesh.
    pub fn meshes(&self) -> impl Iterator<Item = (MeshId, &Mesh)> {
        self.meshes.iter().map(|(handle, stored)| (MeshId(handle), &stored.value.mesh))
    }

    /// Changes a mesh in place for all nodes that show it, and returns the old one, whose memory can be used again.
    pub fn replace_mesh(&mut self, id: MeshId, mesh: Mesh) -> Result<Mesh> {
        let before = structure_of(&self.meshes.get(id.0)?.value);
        let record = MeshRecord::new(mesh)?;
        if before != structure_of(&record) {
            self.relist(self.meshes.get(id.0)?.user_slots.clone());
        }
        let stamp = self.tick();
        Ok(self.meshes.replace(id.0, record, stamp)?.mesh)
    }

    /// A copy of some of a mesh's vertices, with each attribute that it has.
    pub fn vertices(&self, id: MeshId, range: Range<usize>) -> Result<MeshVertices> {
        self.mesh(id)?.read_vertices(range)
    }

    /// Overwrites a mesh's vertices from `first` on, at the cost of those and of the triangles near them. Attributes that are
    /// left empty stay as they are.
    pub fn write_vertices(&mut self, id: MeshId, first: usize, vertices: &MeshVertices) -> Result<()> {
        let range = self.mesh(id)?.check_written(first, vertices)?;
        if !range.is_empty() {
            let (region, stamp) = ([range.start as u32..range.end as u32, 0..1], self.tick());
            self.meshes.write(id.0, region, stamp)?.write_vertices(range, vertices);
        }
        Ok(())
    }

    /// Builds the levels of detail that a view with a [`lod_error`](field@crate::View::lod_error) takes, on all cores. Without
    /// this call, the first such frame does.
    ///
    /// Clones of a scene share the result, so a clone can do the work on another thread.
    pub fn build_lods(&self) {
        let meshes = Vec::from_iter(self.meshes.iter().map(|(_, stored)| &stored.value));
        meshes.into_par_iter().for_each(|record| _ = record.hierarchy());
    }

    /// Has the nodes that use, or have used, a mesh or a material listed again.
    fn relist(&mut self, users: Vec<u32>) {
        for slot in users {
            if self.slots.is_node(slot) {
                let hands_down = self.own_overrides(slot).material.is_some();
                self.restructure(if hands_down { Change::Subtree(slot) } else { Change::Own(slot) });
            }
        }
    }

    /// Changes a mesh in place through a copy, which is dropped if the change makes it invalid.
    pub fn update_mesh(&mut self, id: MeshId, update: impl FnOnce(&mut Mesh)) -> Result<()> {
        let mut mesh = self.mesh(id)?.clone();
        update(&mut mesh);
        self.replace_mesh(id, mesh).map(drop)
    }

    /// Removes a mesh that no node uses.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<Mesh> {
        self.clear_shelves();
        let record = self.meshes.remove(id.0, self.clock + 1, |record| record.mesh.name.as_deref())?;
        self.tick();
        Ok(record.mesh)
    }

    /// Checks a material and keeps it for nodes to use.
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId> {
        self.adopt_textures(&material)?;
        let stamp = self.tick();
        Ok(MaterialId(self.materials.insert(material, stamp)))
    }

    /// A material.
    pub fn material(&self, id: MaterialId) -> Result<&Material> {
        Ok(&self.materials.get(id.0)?.value)
    }

    /// Every material.
    pub fn materials(&self) -> impl Iterator<Item = (MaterialId, &Material)> {
        self.materials.iter().map(|(handle, stored)| (MaterialId(handle), &stored.value))
    }

    /// Changes a material in place for all nodes that use it, and returns the old one.
    pub fn replace_material(&mut self, id: MaterialId, material: Material) -> Result<Material> {
        let same_state = MaterialState::of(self.material(id)?) == MaterialState::of(&material);
        self.adopt_textures(&material)?;
        if !same_state {
            self.relist(self.materials.get(id.0)?.user_slots.clone());
        }
        let stamp = self.tick();
        let old = self.materials.replace(id.0, material, stamp)?;
        self.count_texture_users(&old, -1);
        Ok(old)
    }

    /// Changes a material in place through a copy, which is dropped if the change makes it invalid.
    pub fn update_material(&mut self, id: MaterialId, update: impl FnOnce(&mut Material)) -> Result<()> {
        let mut material = self.material(id)?.clone();
        update(&mut material);
        self.replace_material(id, material).map(drop)
    }

    /// Removes a material that no node uses.
    pub fn remove_material(&mut self, id: MaterialId) -> Result<Material> {
        self.clear_shelves();
        let material = self.materials.remove(id.0, self.clock + 1, |material| material.name.as_deref())?;
        self.tick();
        self.count_texture_users(&material, -1);
        Ok(material)
    }

    /// Checks a texture and keeps it for materials to use.
    pub fn add_texture(&mut self, texture: Texture) -> Result<TextureId> {
        texture.validate()?;
        let stamp = self.tick();
        let id = TextureId(self.textures.insert(texture, stamp));
        self.pages.place(id, Some(&self.textures.get(id.0)?.value));
        Ok(id)
    }

    /// What a material's draw state has in place of a texture.
    pub(crate) fn source_of(&self, texture: TextureId) -> TextureSource {
        self.pages.source_of(texture)
    }

    /// A texture.
    pub fn texture(&self, id: TextureId) -> Result<&Texture> {
        Ok(&self.textures.get(id.0)?.value)
    }

    /// Every texture.
    pub fn textures(&self) -> impl Iterator<Item = (TextureId, &Texture)> {
        self.textures.iter().map(|(handle, stored)| (TextureId(handle), &stored.value))
    }

    /// Changes a texture in place for all materials that use it, and returns the old one.
    pub fn replace_texture(&mut self, id: TextureId, texture: Texture) -> Result<Texture> {
        self.texture(id)?;
        texture.validate()?;
        if self.pages.place(id, Some(&texture)) {
            let reads = |material: &Material| material.textures.values().any(|used| used.texture == id);
            let readers = self.materials.iter().filter(|(_, stored)| reads(&stored.value));
            self.relist(readers.flat_map(|(_, stored)| stored.user_slots.clone()).collect());
        }
        let stamp = self.tick();
        self.textures.replace(id.0, texture, stamp)
    }

    /// Overwrites a rectangle of a texture, at the cost of that alone. `corner` is its top left texel, and `texels` must be
    /// of the texture's own kind.
    pub fn write_texture(&mut self, id: TextureId, corner: [u32; 2], texels: &Texture) -> Result<()> {
        let texture = self.texture(id)?;
        texels.validate()?;
        let region = texture.region(corner, texels.size)?;
        if std::mem::discriminant(&texture.texels) != std::mem::discriminant(&texels.texels) {
            return Err(Error::invalid("texture", texture.name.as_deref(), "the texels to write are of another kind"));
        }
        if !texture.compressed.is_empty() {
            self.replace_texture(id, Texture { compressed: Vec::new(), ..texture.clone() })?;
        }
        let stamp = self.tick();
        self.textures.write(id.0, region, stamp)?.paste(corner, texels);
        Ok(())
    }

    /// Removes a texture that no material uses.
    pub fn remove_texture(&mut self, id: TextureId) -> Result<Texture> {
        let texture = self.textures.remove(id.0, self.clock + 1, |texture| texture.name.as_deref())?;
        self.pages.place(id, None);
        self.tick();
        Ok(texture)
    }

    /// Removes the meshes and materials that no node uses, and then the textures that no material uses.
    pub fn remove_unused(&mut self) {
        self.clear_shelves();
        // None of these can fail: each handle is fresh, and has no users.
        self.meshes.unused().into_iter().for_each(|handle| drop(self.remove_mesh(MeshId(handle))));
        self.materials.unused().into_iter().for_each(|handle| drop(self.remove_material(MaterialId(handle))));
        self.textures.unused().into_iter().for_each(|handle| drop(self.remove_texture(TextureId(handle))));
    }

    /// The meshes by index, with their stamps.
    pub(crate) fn mesh_arena(&self) -> &Arena<MeshRecord> {
        &self.meshes
    }

    /// The materials by index, with their stamps.
    pub(crate) fn material_arena(&self) -> &Arena<Material> {
        &self.materials
    }

    /// The textures by index, with their stamps.
    pub(crate) fn texture_arena(&self) -> &Arena<Texture> {
        &self.textures
    }

    /// Checks a material, and counts it as a user of its textures.
    fn adopt_textures(&mut self, material: &Material) -> Result<()> {
        material.validate()?;
        material.textures.values().try_for_each(|used| self.texture(used.texture).map(drop))?;
        self.count_texture_users(material, 1);
        Ok(())
    }

    fn count_texture_users(&mut self, material: &Material, change: i32) {
        material.textures.values().for_each(|used| self.textures.count_users(used.texture.0, change));
    }
}
