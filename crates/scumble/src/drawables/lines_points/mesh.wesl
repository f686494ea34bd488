// The source for a mesh of lines or points, which is shaded at its vertices.

import constants::POINTS;
import package::draws::entry::{Entry, unpack_entry};
import package::draws::vertex::mesh_vertex;
import package::gpu_scene::geometry::vertex_index_at;
import package::gpu_scene::looks::fade_of;
import package::gpu_scene::color_maps::place_between;
import package::gpu_scene::materials::{color_map_of, material_of};
import package::gpu_scene::scalars::scalars_of;
import package::shading::lighting::shade;
import package::shading::surface::surface_at;
import package::shading::types::Fragment;
import super::shape::{JOIN_ROUND, SHAPE};
import super::source::{Job, Link, Spot, Style, is_finite};

fn number_of(job: Job, index: u32) -> u32 {
    return index;
}

fn style_of(job: Job) -> Style {
    var style = Style();
    style.size = bitcast<f32>(job.style & ~SHAPE);
    style.aspect = 1.0;
    style.lift = 1.0;
    style.flags = JOIN_ROUND | (job.style & SHAPE);
    style.cutoff = material_of(entry_of(job).material).alpha_cutoff;
    style.origin = vec4f(0.5);
    return style;
}

fn entry_of(job: Job) -> Entry {
    return unpack_entry(vec4u(job.slot, job.own.yxz));
}

fn first_index(job: Job) -> u32 {
    return job.own.w;
}

fn spot_of(job: Job, style: Style, index: u32) -> Spot {
    let entry = entry_of(job);
    let v = mesh_vertex(entry, vertex_index_at(first_index(job) + index));
    var fragment = Fragment();
    fragment.position = v.position;
    fragment.normal = v.normal;
    fragment.tangent = v.tangent;
    fragment.uv = v.uv;
    fragment.color = v.color;
    fragment.front_facing = true;
    fragment.material = entry.material;
    fragment.slot = job.slot;
    @if(COLOR_MAPPED) {
        let values = scalars_of(entry.mesh, entry.material, first_index(job) + index, select(2u, 1u, POINTS));
        fragment.palette_place = place_between(color_map_of(entry.material), values, vec2f(0.0));
    }
    var surface = surface_at(fragment);
    // There is no plane to take a normal from, so a vertex without one of its own is unlit.
    if all(v.normal == vec3f(0.0)) && !surface.unlit {
        surface.color += vec4f(surface.emissive, 0.0);
        surface.unlit = true;
    }
    @if(LIT) let color = shade(surface, v.position);
    @else let color = vec3f(0.0);
    return Spot(v.position, vec4f(color, surface.color.a * fade_of(job.slot)), 1.0, is_finite(v.position));
}

// A segment is joined to the next if that starts at the vertex where it ends.
fn link_of(job: Job, style: Style, number: u32) -> Link {
    let word = first_index(job) + 2u * number;
    let follows = number > 0u && vertex_index_at(word - 1u) == vertex_index_at(word);
    let leads = number + 1u < job.count && vertex_index_at(word + 1u) == vertex_index_at(word + 2u);
    return Link(2u * number + vec2u(0u, 1u), 2u * number + 3u, vec2i(-i32(follows), i32(leads)), vec2f(0.0), true);
}
