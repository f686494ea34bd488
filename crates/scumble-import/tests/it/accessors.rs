//! Every layout of vertex data, and every primitive mode.

use glam::{Vec2, Vec3};
use scumble_import::ErrorKind::{Invalid, Limit};
use scumble_scene::Topology::{Lines, Points, Triangles};
use serde_json::json;

use crate::fixture::*;

#[test]
fn interleaved_attributes_are_read_by_stride_and_offset() {
    let mut gltf = Gltf::new();
    // The view stops at the end of the last element, short of a whole stride.
    let view = gltf.view(&[9f32, 1.0, 2.0, 3.0, 0.1, 0.2, 9.0, 9.0, 4.0, 5.0, 6.0, 0.3, 0.4]);
    gltf.json["bufferViews"][view]["byteStride"] = json!(28);
    gltf.json["accessors"] = json!([
        { "bufferView": view, "byteOffset": 4, "componentType": F32, "type": "VEC3", "count": 2 },
        { "bufferView": view, "byteOffset": 16, "componentType": F32, "type": "VEC2", "count": 2 },
    ]);
    *gltf.primitive() = json!({ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "mode": 1 });
    let loaded = gltf.load();
    assert_eq!(loaded.positions(), [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    assert_eq!(loaded.mesh().uvs[0], [Vec2::new(0.1, 0.2), Vec2::new(0.3, 0.4)]);
}

#[test]
fn quantised_positions_are_scaled_only_when_normalised() {
    fn read<T: bytemuck::Pod>(component: u32, value: [T; 3], normalized: bool) -> [f32; 3] {
        let mut gltf = Gltf::new();
        gltf.attribute("POSITION", component, "VEC3", &[value; 3])["normalized"] = json!(normalized);
        gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
        gltf.load().positions()[2]
    }
    assert_eq!(read(I8, [-128i8, -127, 127], true), [-1.0, -1.0, 1.0]);
    assert_eq!(read(U8, [0u8, 51, 255], true), [0.0, 0.2, 1.0]);
    assert_eq!(read(I16, [-32768i16, 0, 32767], true), [-1.0, 0.0, 1.0]);
    assert_eq!(read(U16, [0u16, 13107, 65535], true), [0.0, 0.2, 1.0]);
    assert_eq!(read(I8, [-128i8, 0, 127], false), [-128.0, 0.0, 127.0]);
    assert_eq!(read(U16, [1u16, 300, 65535], false), [1.0, 300.0, 65535.0]);
}

#[test]
fn indices_may_have_any_width() {
    let mut gltf = Gltf::triangle();
    let accessors = [
        gltf.accessor(U8, "SCALAR", &[2u8, 0, 1]),
        gltf.accessor(U16, "SCALAR", &[2u16, 0, 1]),
        gltf.accessor(U32, "SCALAR", &[2u32, 0, 1]),
    ];
    for accessor in accessors {
        gltf.primitive()["indices"] = json!(accessor);
        assert_eq!(gltf.load().mesh().indices, [2, 0, 1]);
    }
}

fn make_sparse(gltf: &mut Gltf, index: u16) {
    let (at, values) = (gltf.view(&[index]), gltf.view(&[7f32, 8.0, 9.0]));
    gltf.json["accessors"][0]["sparse"] = json!({ "count": 1, "indices": { "bufferView": at, "componentType": U16 }, "values": { "bufferView": values } });
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    let mut gltf = Gltf::triangle();
    make_sparse(&mut gltf, 1);
    assert_eq!(gltf.load().positions(), [[0.0; 3], [7.0, 8.0, 9.0], [0.0, 1.0, 0.0]]);
    gltf.json["accessors"][0]["bufferView"].take();
    assert_eq!(gltf.load().positions(), [[0.0; 3], [7.0, 8.0, 9.0], [0.0; 3]]);
}

#[test]
fn a_primitive_keeps_only_its_own_vertices_of_a_shared_list() {
    let mut gltf = Gltf::new();
    gltf.attribute("POSITION", F32, "VEC3", &[0f32, 1.0, 2.0, 3.0, 4.0, 5.0].map(|x| [x, 0.0, 0.0]));
    make_sparse(&mut gltf, 4);
    gltf.indices(&[5, 1, 4]);
    let loaded = gltf.load();
    assert_eq!(loaded.positions(), [[1.0, 0.0, 0.0], [7.0, 8.0, 9.0], [5.0, 0.0, 0.0]]);
    assert_eq!(loaded.mesh().indices, [2, 0, 1]);
}

#[test]
fn matrix_columns_are_padded_to_four_bytes() {
    // No core property is a small matrix, but any accessor of four components can be a colour.
    let mut gltf = Gltf::triangle();
    gltf.attribute("COLOR_0", U8, "MAT2", &[[1u8, 2, 99, 99, 3, 4, 99, 99]; 3]);
    let bytes: Vec<_> = gltf.load().mesh().colors.iter().map(|color| color.map(|c| (c * 255.0).round())).collect();
    assert_eq!(bytes, [[1.0, 2.0, 3.0, 4.0]; 3]);
}

#[test]
fn colours_of_three_components_are_opaque() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("COLOR_0", F32, "VEC3", &[[0.1f32, 0.2, 0.3]; 3]);
    assert_eq!(gltf.load().mesh().colors, [[0.1, 0.2, 0.3, 1.0]; 3]);
}

#[test]
fn every_mode_becomes_a_list() {
    let lists: [(_, &[u32]); 7] = [
        (Points, &[0, 1, 2, 3, 4]),
        (Lines, &[0, 1, 2, 3]),
        (Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 0]),
        (Lines, &[0, 1, 1, 2, 2, 3, 3, 4]),
        (Triangles, &[0, 1, 2]),
        (Triangles, &[0, 1, 2, 1, 3, 2, 2, 3, 4]),
        (Triangles, &[1, 2, 0, 2, 3, 0, 3, 4, 0]),
    ];
    let mut gltf = Gltf::new();
    gltf.attribute("POSITION", F32, "VEC3", &[[0f32; 3]; 5]);
    for (mode, expected) in lists.into_iter().enumerate() {
        gltf.primitive()["mode"] = json!(mode);
        let loaded = gltf.load();
        assert_eq!((loaded.mesh().topology, &loaded.mesh().indices[..]), expected, "mode {mode}");
    }
}

#[test]
fn joined_strips_keep_their_winding_and_lose_the_joins() {
    let mut gltf = Gltf::new();
    gltf.attribute("POSITION", F32, "VEC3", &[[0f32; 3]; 6]);
    gltf.indices(&[0, 1, 2, 2, 3, 3, 4, 5]);
    gltf.primitive()["mode"] = json!(5);
    assert_eq!(gltf.load().mesh().indices, [0, 1, 2, 3, 5, 4]);
}

#[test]
fn a_vertex_may_have_more_than_four_joints() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("JOINTS_0", U8, "VEC4", &[[0u8, 1, 2, 3], [1, 0, 0, 0], [2, 0, 0, 0]]);
    gltf.attribute("JOINTS_1", U16, "VEC4", &[[300u16, 0, 0, 0]; 3]);
    gltf.attribute("WEIGHTS_0", F32, "VEC4", &[[0.75f32, 0.0, 0.0, 0.0]; 3]);
    gltf.attribute("WEIGHTS_1", F32, "VEC4", &[[0.25f32, 0.0, 0.0, 0.0]; 3]);
    let loaded = gltf.load();
    assert_eq!(loaded.mesh().joints[..3], [[0, 1, 2, 3], [300, 0, 0, 0], [1, 0, 0, 0]]);
    assert_eq!(loaded.mesh().weights[..2], [[0.75, 0.0, 0.0, 0.0], [0.25, 0.0, 0.0, 0.0]]);
}

#[test]
fn morph_targets_take_the_nodes_weights_before_the_meshs() {
    let mut gltf = Gltf::triangle();
    let offsets = gltf.accessor(F32, "VEC3", &[[0f32, 0.0, 2.0]; 3]);
    gltf.primitive()["targets"] = json!([{ "POSITION": offsets }]);
    gltf.json["meshes"][0]["weights"] = json!([0.25]);
    assert_eq!(gltf.load().mesh().morph_targets[0].positions, [Vec3::new(0.0, 0.0, 2.0); 3]);
    assert_eq!(gltf.load().scene.bounds().min.z, 0.5);
    gltf.json["nodes"][0]["weights"] = json!([1]);
    assert_eq!(gltf.load().scene.bounds().min.z, 2.0);
}

#[test]
fn whole_numbers_may_be_written_as_floats_and_a_stride_of_zero_means_packed() {
    let mut gltf = Gltf::triangle();
    gltf.json["accessors"][0]["count"] = json!(3.0);
    gltf.json["bufferViews"][0]["byteStride"] = json!(0);
    assert_eq!(gltf.load().positions(), TRIANGLE);
}

#[test]
fn data_that_does_not_add_up_is_refused_with_its_place() {
    let refused = |change: fn(&mut Gltf), kind, cause: &str| {
        let mut gltf = Gltf::triangle();
        change(&mut gltf);
        gltf.assert_refused(kind, &format!("mesh 0, primitive 0: {cause}"));
    };
    refused(|gltf| gltf.indices(&[0, 1, 3]), Invalid, "index 3 is past its 3 vertices");
    refused(|gltf| gltf.primitive()["mode"] = json!(7), Invalid, "unknown mode 7");
    refused(|gltf| make_sparse(gltf, 3), Invalid, "POSITION: accessor 0: sparse index 3 is past its 3 elements");
    refused(
        |gltf| gltf.json["accessors"][0]["count"] = json!(4_000_000_000u32),
        Invalid,
        "POSITION: accessor 0: its 4000000000 elements end at byte 48000000000, but buffer view 0 has 36 bytes",
    );
    refused(
        |gltf| gltf.json["accessors"][0] = json!({ "componentType": F32, "type": "VEC3", "count": 4e9 }),
        Limit,
        "POSITION: accessor 0: it has 4000000000 elements, but data for 0",
    );
    refused(
        |gltf| gltf.json["bufferViews"][0]["byteOffset"] = json!(4),
        Invalid,
        "POSITION: accessor 0: buffer view 0 ends at byte 40, but buffer 0 has 36 bytes",
    );
    refused(
        |gltf| gltf.json["accessors"][0]["type"] = json!("VEC2"),
        Invalid,
        "POSITION: accessor 0: it is a VEC2, but 3 components are needed",
    );
    refused(
        |gltf| _ = gltf.attribute("NORMAL", F32, "VEC3", &[[0f32; 3]; 2]),
        Invalid,
        "NORMAL: it has 2 elements, but POSITION has 3",
    );
    refused(
        |gltf| gltf.primitive()["indices"] = json!(5),
        Invalid,
        "indices: accessor 5 does not exist (the file has 1)",
    );
}
