//! Imports of files that the tests write, and of the third-party samples.

mod accessors;
mod codecs;
mod damage;
mod files;
mod fixture;
mod gltf_extensions;
mod gltf_materials;
mod gltf_nodes;
mod lighting;
mod marks;
mod obj;
mod plain;
mod samples;
mod scene_file;
mod scene_file_errors;
mod shapes;
mod sharing;
mod svg;
mod vector_keys;
mod views;
