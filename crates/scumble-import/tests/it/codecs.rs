//! Compressed glTF. What no library here can encode is tested on the samples.
#![cfg(all(feature = "draco", feature = "ktx2", feature = "meshopt", feature = "webp"))]

use std::cell::Cell;
use std::sync::Once;

use glam::DVec3;
use image::ExtendedColorType;
use image::codecs::webp::WebPEncoder;
use optimesh::vertexcodec::encode_vertex_buffer_level;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use scumble_import::ErrorKind::Invalid;
use scumble_import::Options;
use scumble_scene::{Texels, TextureSlot};
use serde_json::json;

use crate::fixture::*;
use crate::plain::corners;
use crate::samples::{gltf_folder, sample};

fn meshopt_triangle(extension: &str, version: i32) -> Gltf {
    let (mut gltf, mut stream) = (Gltf::triangle(), vec![0; 1024]);
    let length = encode_vertex_buffer_level(&mut stream, &gltf.buffer, 3, 12, 2, version);
    gltf.buffer = stream[..length].to_vec();
    gltf.buffer.resize(length.next_multiple_of(4), 0);
    let keys = json!({ "buffer": 0, "byteLength": length, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES" });
    // The view's own buffer is a fallback, which need not exist.
    gltf.json["bufferViews"][0] = json!({ "buffer": 1, "byteLength": 36, "extensions": { extension: keys } });
    gltf.json["extensionsRequired"] = json!([extension]);
    gltf
}

#[test]
fn both_meshopt_extensions_are_decoded() {
    assert_eq!(meshopt_triangle("EXT_meshopt_compression", 0).load().positions(), TRIANGLE);
    assert_eq!(meshopt_triangle("KHR_meshopt_compression", 1).load().positions(), TRIANGLE);
}

#[test]
fn meshopt_refuses_a_size_that_its_data_cannot_hold() {
    let mut gltf = meshopt_triangle("KHR_meshopt_compression", 1);
    gltf.json["bufferViews"][0]["extensions"]["KHR_meshopt_compression"]["count"] = json!(100_000_000);
    let error = load("a.glb", &gltf.glb()).unwrap_err();
    assert!(error.kind() == Invalid && error.to_string().ends_with("cannot hold 1200000000"), "{error}");
}

#[test]
fn a_webp_image_is_preferred_to_its_fallback() {
    let (mut gltf, mut webp) = (Gltf::triangle(), Vec::new());
    WebPEncoder::new_lossless(&mut webp).encode(&[1, 2, 3, 4], 1, 1, ExtendedColorType::Rgba8).unwrap();
    gltf.image([9; 4]);
    let view = gltf.view(&webp);
    let image = gltf.push("images", json!({ "bufferView": view }));
    gltf.json["textures"][0]["extensions"] = json!({ "EXT_texture_webp": { "source": image } });
    gltf.material(json!({ "emissiveTexture": { "index": 0 } }));
    assert_eq!(gltf.load().scene.textures().next().unwrap().1.texels, Texels::Rgba8(vec![1, 2, 3, 4]));
}

/// The middle of each triangle, with the colour that its texture has there.
fn facets(loaded: &Loaded) -> Vec<(DVec3, DVec3, [u8; 3])> {
    let (scene, mut looks) = (&loaded.scene, Vec::new());
    for node in scene.subtree(loaded.imported.root).unwrap() {
        for part in scene.content(node).unwrap().parts() {
            let (mesh, world) = (scene.mesh(part.mesh).unwrap(), scene.world_transform(node).unwrap());
            let used = scene.material(part.material).unwrap().textures.get(&TextureSlot::Color);
            for triangle in mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|i| i as usize)) {
                let normal = triangle.iter().map(|&i| mesh.normals[i].as_dvec3()).sum();
                let color = used.map_or([0; 3], |used| {
                    let texture = scene.texture(used.texture).unwrap();
                    let uv = triangle.iter().map(|&i| mesh.uvs[0][i]).sum::<glam::Vec2>() / 3.0;
                    let uv = used.uv_transform.transform_point2(uv).fract_gl().to_array();
                    let [x, y] = [0, 1].map(|n| (uv[n] * texture.size[n] as f32) as usize);
                    let Texels::Rgba8(bytes) = &texture.texels else { panic!("not 8 bits") };
                    *bytes[(y * texture.size[0] as usize + x) * 4..].first_chunk().unwrap()
                });
                looks.push((world.transform_vector3(normal).normalize(), color));
            }
        }
    }
    let corners = corners(loaded);
    corners.chunks(3).zip(looks).map(|(c, (normal, color))| ((c[0] + c[1] + c[2]) / 3.0, normal, color)).collect()
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn each_compressed_form_has_the_triangles_of_its_plain_twin() {
    let twins = [
        ("Box", "glTF-Draco/Box.gltf"),
        ("Duck", "glTF-Draco/Duck.gltf"),
        ("Duck", "glTF-Meshopt/Duck-vp-12-vt-12-vn-12.glb"),
        ("CesiumMan", "glTF-Draco/CesiumMan.gltf"),
        ("BoxTextured", "glTF-Meshopt/BoxTextured_meshopt.glb"),
    ];
    for (model, form) in twins {
        let mut pair =
            [format!("{model}/glTF-Binary/{model}.glb"), format!("{model}/{form}")].map(|name| sample(&name));
        // The pose shows that joints and weights agree too.
        pair.iter_mut().for_each(|loaded| loaded.imported.pose(&mut loaded.scene, 0.7).unwrap());
        let [a, b] = pair.each_ref().map(|loaded| loaded.scene.bounds());
        let near = a.size().length() * 2e-3;
        assert!(a.min.abs_diff_eq(b.min, near) && a.max.abs_diff_eq(b.max, near), "{form}: {a:?} is not {b:?}");

        let ([plain, packed], mut unlike) = (pair.each_ref().map(facets), 0);
        assert_eq!(plain.len(), packed.len(), "{form}");
        for (middle, normal, color) in packed.iter().step_by(packed.len() / 300 + 1) {
            let distance = |facet: &&(DVec3, _, _)| facet.0.distance(*middle);
            let twin = plain.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
            assert!(distance(&twin) < near && twin.1.dot(*normal) > 0.99, "{form}: {middle} {normal} is not {twin:?}");
            unlike += usize::from(color.iter().zip(twin.2).any(|(a, b)| a.abs_diff(b) > 24));
        }
        // Rounded coordinates may fall on the other side of an edge in the texture.
        assert!(unlike <= packed.len().min(300) / 50, "{form}: {unlike} triangles differ in colour");
    }
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn each_compressed_form_matches_the_fallback_in_its_own_file() {
    let both = |name: &str, extension: &str| {
        let path = gltf_folder().join(name);
        let plain = std::fs::read_to_string(&path).unwrap().replace(extension, "EXT_unknown");
        [sample(name), load_with(|scene| Options::new().load_bytes(scene, &path, plain.as_bytes())).unwrap()]
    };
    let [packed, plain] = both("MeshoptFallback/meshopt-fallback.gltf", "EXT_meshopt_compression");
    let (packed, plain) = (corners(&packed), corners(&plain));
    // The codec may start a triangle at another of its corners.
    let same = |(a, b): (&[DVec3], &[DVec3])| (0..3).any(|turn| (0..3).all(|n| a[n] == b[(n + turn) % 3]));
    assert!(!plain.is_empty() && packed.len() == plain.len() && packed.chunks(3).zip(plain.chunks(3)).all(same));

    let pair = both("BoxTextured/glTF-WebP/box-textured-with-fallback.gltf", "EXT_texture_webp");
    let [Texels::Rgba8(webp), Texels::Rgba8(png)] =
        pair.map(|loaded| loaded.scene.textures().next().unwrap().1.texels.clone())
    else {
        panic!("not 8 bits")
    };
    // This WebP image is lossy.
    let error: usize = webp.iter().zip(&png).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
    assert!(webp.len() == png.len() && (1..2 * png.len()).contains(&error), "{error}");
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn damaged_streams_never_make_a_codec_panic() {
    // A panic that the importer catches counts too, as it would end a host that aborts on one.
    thread_local!(static PANICS: Cell<usize> = const { Cell::new(0) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |info| {
            PANICS.set(PANICS.get() + 1);
            print(info);
        }));
    });
    let cases = [
        ("Box/glTF-Draco/Box.gltf", "Box.bin", 1500),
        ("CesiumMan/glTF-Draco/CesiumMan.gltf", "CesiumMan_data.bin", 40),
        ("BoxTextured/glTF-Meshopt/BoxTextured_meshopt.glb", "BoxTextured_meshopt.glb", 300),
        ("BoxTextured/glTF-WebP/box-textured-separate.gltf", "cesium logo.webp", 150),
        ("CesiumBalloonKTX2/CesiumBalloonKTX2.glb", "CesiumBalloonKTX2.glb", 40),
    ];
    // With one thread, all decoding happens on it.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        for (model, victim, rounds) in cases {
            let (model, folder) = (gltf_folder().join(model), Folder::new());
            for entry in model.parent().unwrap().read_dir().unwrap().map(Result::unwrap) {
                folder.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
            }
            let (whole, mut noticed) = (std::fs::read(folder.path(victim)).unwrap(), 0);
            let find = |magic: &[u8]| whole.windows(magic.len()).position(|bytes| bytes == magic);
            let start = find(b"KTX 20").or(find(b"BIN\0")).or(find(b"DRACO")).unwrap_or(0);
            for round in 0..rounds {
                let (mut file, span) = (whole.clone(), (whole.len() - start).min([128, 1 << 14][round % 2]));
                (0..=round % 3).for_each(|_| file[start + random.next_u32() as usize % span] = random.next_u32() as u8);
                folder.write(victim, file);
                let path = folder.path(model.file_name().unwrap().to_str().unwrap());
                let loaded = load_with(|scene| Options::new().max_bytes(64 << 20).load(scene, &path));
                noticed += usize::from(!loaded.is_ok_and(|loaded| loaded.warnings().is_empty()));
            }
            assert!(noticed > 0 && PANICS.get() == 0, "{victim}: {noticed} errors, {} panics", PANICS.get());
        }
    });
}
