//! Imports of files that the tests write, and of the third-party samples.

mod accessors;
mod codecs;
mod confinement;
mod damage;
mod exercise;
mod files;
mod fixture;
mod gltf_extensions;
mod gltf_materials;
mod gltf_nodes;
mod gltf_pointers;
mod lighting;
mod limits;
mod mtl;
mod obj;
mod plain;
mod ply;
mod polygons;
mod samples;
mod scene_file_errors;
mod sharing;
mod stl;
mod svg;
mod svg_css;
mod version_1;
