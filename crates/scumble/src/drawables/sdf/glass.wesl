// The colour of a glass shape. The refracted ray is followed through the solid, to its true exit.

import pass::{claims_peel_layer, glass_color};
import package::gpu::discarding::discard_fragment;
import package::draws::color::{ColorAtDepth, Shaded};
import package::gpu::math::direction_or;
import package::gpu_scene::materials::material_of;
import package::shading::refraction::{Passage, refracted_into};
import package::shading::surface::{base_color, surface_at};
import package::shading::types::Fragment;
import package::view::uniform::view;
import super::hit::{exit_after, surface_point};
import super::placed::{Placed, Ray, depth_mapping, distance_at};
import super::solid::solid_at;
import super::varyings::{ShapeVaryings, placed_of, shaded_sample};

fn through_solid(placed: Placed, position: vec3f, normal: vec3f, ior: f32) -> Passage {
    let inside = refracted_into(position, normal, ior);
    // The ray's parameter starts at the entry's distance, as the march's tolerance follows that.
    let t = dot(view.forward, position);
    let ray = Ray(position - inside * t, inside);
    let hit = exit_after(placed, ray, t);
    if !hit.found {
        return Passage(position, vec3f(0.0), 0.0);
    }
    let exit = surface_point(placed, ray, hit);
    // A ray that cannot get out goes on along the surface, which is where the last ones that can are heading.
    let along = direction_or(inside - exit.normal * dot(inside, exit.normal), inside);
    return Passage(exit.position, direction_or(refract(inside, -exit.normal, max(ior, 1.0)), along), hit.t - t);
}

fn shape_glass(placed: Placed, fragment: Fragment, shaded: Shaded) -> vec4f {
    let material = material_of(fragment.material);
    let surface = surface_at(fragment);
    // From within, the glass lies between the eye and the wall.
    var passage = Passage(fragment.position, vec3f(0.0), dot(view.forward, fragment.position) - distance_at(1.0));
    if fragment.front_facing {
        passage = through_solid(placed, fragment.position, surface.normal, material.ior);
    }
    return glass_color(shaded, surface, fragment.position, material, passage);
}

fn paint(in: ShapeVaryings, sample: u32) -> ColorAtDepth {
    let solid = solid_at(in, sample);
    let fragment = solid.fragment;
    var shaded = shaded_sample(in, sample, solid.depth, vec4f(0.0));
    let t = dot(view.forward, fragment.position);
    let steps = vec2f(dot(view.forward, fragment.position_dx), dot(view.forward, fragment.position_dy));
    shaded.depth_slope = steps * select(-depth_mapping().y / (t * t), depth_mapping().x, view.orthographic != 0u);
    // The shading is in a branch, as a software driver runs on after a discard.
    if base_color(fragment).a != 0.0 && claims_peel_layer(shaded) {
        shaded.color = shape_glass(placed_of(in), fragment, shaded);
    } else {
        discard_fragment();
    }
    return ColorAtDepth(shaded.color, solid.depth);
}
