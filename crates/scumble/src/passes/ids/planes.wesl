// Reads the id pass's planes, as `Planes::inputs` binds them.

import package::draws::ids::Texel;

@group(2) @binding(0) var identities: texture_2d<u32>;
@group(2) @binding(1) var geometries: texture_2d<u32>;
@group(2) @binding(2) var primitives: texture_2d<u32>;
@group(2) @binding(3) var albedos: texture_2d<u32>;

fn load_texel(pixel: vec2u) -> Texel {
    var texel = Texel();
    texel.identity = textureLoad(identities, pixel, 0).x;
    texel.geometry = textureLoad(geometries, pixel, 0).xy;
    texel.primitive = textureLoad(primitives, pixel, 0).x;
    @if(ALBEDO) texel.albedo = textureLoad(albedos, pixel, 0).x;
    return texel;
}
