//! Random meshes, textures and materials.

use scumble::glam::Affine2;
use scumble::*;

use super::dice::Dice;

const SLOTS: [TextureSlot; 5] =
    [TextureSlot::Color, TextureSlot::Normal, TextureSlot::Emissive, TextureSlot::Thickness, TextureSlot::Clearcoat];
const SHADERS: [&str; 3] = [
    "fn surface(fragment: Fragment, base: Surface) -> Surface { var out = base; out.color *= parameter(fragment, 1); return out; }",
    "fn surface(",
    "",
];

impl Dice {
    pub fn mesh(&mut self) -> Mesh {
        let mut mesh = match self.rng.u8(..8) {
            0 => Mesh::default(),
            1..4 => Mesh::cube(),
            _ => {
                let topology =
                    self.choose(&[Topology::Triangles, Topology::Triangles, Topology::Lines, Topology::Points]);
                Mesh::new(self.list(4, Self::vec3), self.list(6, |dice| dice.index(4))).with_topology(topology)
            }
        };
        let count = mesh.positions.len();
        let four = |dice: &mut Self| [(); 4].map(|()| dice.share());
        // Each list has one chance of a wild number, and not one for each vertex.
        for attribute in 0..7 {
            match attribute {
                _ if self.chance(0.8) => {}
                0 => mesh.normals = self.repeated(count, Self::vec3),
                1 => mesh.tangents = self.repeated(count, four),
                2 => mesh.uvs[self.rng.usize(..2)] = self.repeated(count, Self::vec2),
                3 => mesh.colors = self.repeated(count, four),
                4 => {
                    let joints = self.repeated(count, |dice| [(); 4].map(|()| dice.index(2) as u16));
                    mesh = mesh.with_joints(joints, self.repeated(count, four));
                }
                5 => mesh = mesh.with_morph_target(MorphTarget::new(self.repeated(count, Self::vec3))),
                _ => mesh = mesh.with_lod(self.number(1.0, 40.0), self.list(6, |dice| dice.index(4))),
            }
        }
        mesh
    }

    fn repeated<T: Clone>(&mut self, count: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let values = [make(self), make(self)];
        self.list(count, |dice| dice.choose(&values))
    }

    pub fn texture(&mut self) -> Texture {
        let size = [1 + self.rng.u32(..5), 1 + self.rng.u32(..3)];
        let count = 4 * (size[0] * size[1]) as usize;
        let size = size.map(|side| if self.wild() { self.index(side) } else { side });
        match self.rng.u8(..8) {
            0 => Texture::external(),
            1..3 => Texture::rgba32_float(size, self.repeated(count, Self::share)),
            _ => Texture::rgba8(size, self.list(count, |dice| dice.rng.u8(..))),
        }
    }

    pub fn texture_ref(&mut self, textures: &[TextureId]) -> TextureRef {
        let sampler = self.choose(&[Sampler::LINEAR, Sampler::NEAREST.with_wrap(Wrap::Mirror)]);
        let mut texture = TextureRef::new(self.choose(textures)).with_sampler(sampler);
        (texture.uv_set, texture.uv_transform) = (self.index(2) as u8, Affine2::from_scale(self.vec2()));
        texture
    }

    pub fn material(&mut self, textures: &[TextureId]) -> Material {
        let mut material = Material::new(self.color()).alpha_mode(self.alpha_mode()).double_sided(self.chance(0.3));
        for _ in 0..self.rng.u8(..3) {
            material = match self.rng.u8(..16) {
                0 => material.transmission(self.share()).ior(self.number(1.0, 2.0)).thickness(self.share()),
                1 => material.attenuation(self.color(), self.share()).emissive(self.color()),
                2 => material.clearcoat(self.share(), self.share()).sheen(self.color(), self.share()),
                3 => material.iridescence(self.share(), self.number(0.0, 900.0)).anisotropy(self.share(), self.share()),
                4 => material.depth_bias(self.index(3) as i32, self.share()),
                5 => material.line_width(self.size()).point_size(self.size()),
                6 | 7 => material.texture(self.choose(&SLOTS), self.texture_ref(textures)),
                8 => {
                    let source = if self.wild() { self.choose(&SHADERS) } else { SHADERS[0] };
                    material.shader(MaterialShader::new(source), self.up_to(2, |dice| dice.color().to_array()))
                }
                9 => Material::unlit(self.color()),
                _ => material.metallic(self.share()).roughness(self.share()).specular(self.share(), self.color()),
            };
        }
        material
    }
}
