//! Writes small glTF files, and loads files from memory or a scratch folder.

use std::io::Cursor;
use std::path::PathBuf;

use bytemuck::Pod;
use scumble_import::{Error, ErrorKind, Imported, Options};
use scumble_scene::{Material, Mesh, NodeId, Part, Scene};
use serde_json::{Value, json};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// One node, "shape", with one primitive that has no attributes yet.
    pub fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": "shape", "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": {} }] }],
            "accessors": [],
            "bufferViews": [],
        });
        Self { json, buffer: Vec::new() }
    }

    pub fn triangle() -> Self {
        let mut gltf = Self::new();
        gltf.attribute("POSITION", F32, "VEC3", &TRIANGLE);
        gltf
    }

    /// Uses every part of the reader.
    pub fn everything() -> Self {
        let mut gltf = Self::triangle();
        gltf.attribute("NORMAL", F32, "VEC3", &[[0f32, 0.0, 1.0]; 3]);
        gltf.attribute("TEXCOORD_0", U16, "VEC2", &[[0u16, 1]; 3]);
        gltf.attribute("COLOR_0", F32, "VEC3", &TRIANGLE);
        gltf.attribute("JOINTS_0", U8, "VEC4", &[[0u8; 4]; 3]);
        gltf.attribute("WEIGHTS_0", F32, "VEC4", &[[1f32, 0.0, 0.0, 0.0]; 3]);
        gltf.indices(&[0, 1, 2]);
        let (at, values) = (gltf.view(&[1u8]), gltf.view(&[1f32; 3]));
        let sparse = json!({ "count": 1, "indices": { "bufferView": at, "componentType": U8 }, "values": { "bufferView": values } });
        let target =
            gltf.push("accessors", json!({ "componentType": F32, "type": "VEC3", "count": 3, "sparse": sparse }));
        gltf.primitive()["targets"] = json!([{ "POSITION": target }]);
        gltf.image([255, 0, 0, 255]);
        gltf.json["textures"][0]["sampler"] = json!(0);
        gltf.json["samplers"] = json!([{ "minFilter": 9984, "wrapS": 33071 }]);
        gltf.material(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "texCoord": 0 } } }));
        let bind = gltf.accessor(F32, "MAT4", &[glam::Mat4::IDENTITY]);
        let (times, offsets) = (gltf.accessor(F32, "SCALAR", &[0f32, 1.0, 2.0]), gltf.accessor(F32, "VEC3", &TRIANGLE));
        gltf.json["nodes"] = json!([
            { "name": "shape", "mesh": 0, "skin": 0, "weights": [0.5], "children": [1, 2] },
            { "camera": 0, "translation": [0, 0, 3], "extensions": { "KHR_lights_punctual": { "light": 0 } } },
            { "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": offsets } } } },
        ]);
        gltf.json["skins"] = json!([{ "joints": [1], "inverseBindMatrices": bind }]);
        gltf.json["cameras"] = json!([{ "perspective": { "yfov": 1, "znear": 0.1, "zfar": 9 } }]);
        gltf.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [{ "type": "spot", "range": 4 }] } });
        gltf.json["animations"] = json!([{
            "samplers": [{ "input": times, "output": offsets }, { "input": times, "output": times }],
            "channels": [
                { "sampler": 0, "target": { "node": 1, "path": "translation" } },
                { "sampler": 1, "target": { "node": 0, "path": "weights" } },
            ],
        }]);
        gltf
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view<T: Pod>(&mut self, values: &[T]) -> usize {
        let offset = self.buffer.len();
        self.buffer.extend(bytemuck::cast_slice(values));
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", json!({ "buffer": 0, "byteOffset": offset, "byteLength": size_of_val(values) }))
    }

    pub fn accessor<T: Pod>(&mut self, component: u32, shape: &str, values: &[T]) -> usize {
        let view = self.view(values);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "type": shape, "count": values.len() }),
        )
    }

    /// Adds an attribute to the primitive, and returns its accessor.
    pub fn attribute<T: Pod>(&mut self, name: &str, component: u32, shape: &str, values: &[T]) -> &mut Value {
        let accessor = self.accessor(component, shape, values);
        self.primitive()["attributes"][name] = json!(accessor);
        &mut self.json["accessors"][accessor]
    }

    pub fn indices(&mut self, indices: &[u16]) {
        self.primitive()["indices"] = json!(self.accessor(U16, "SCALAR", indices));
    }

    /// Adds an image of one pixel, and a texture that shows it.
    pub fn image(&mut self, pixel: [u8; 4]) {
        let view = self.view(&png(pixel));
        let image = self.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        self.push("textures", json!({ "source": image }));
    }

    pub fn material(&mut self, material: Value) {
        self.primitive()["material"] = json!(self.push("materials", material));
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// The JSON, with the buffer at this URI.
    pub fn text(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len(), "uri": uri }]);
        serde_json::to_string_pretty(&json).unwrap()
    }

    pub fn glb(&self) -> Vec<u8> {
        self.glb_padded_with(b' ')
    }

    pub fn glb_padded_with(&self, padding: u8) -> Vec<u8> {
        let mut text = self.text(None).into_bytes();
        text.resize((text.len() + 1).next_multiple_of(4), padding);
        let word = |value: usize| (value as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.buffer.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    pub fn load(&self) -> Loaded {
        load("test.glb", &self.glb()).unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&self, kind: ErrorKind, message: &str) {
        assert_error(load("test.glb", &self.glb()), kind, &format!("test.glb: {message}"));
    }
}

/// One of the fuzzer's seeds.
pub fn corpus(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/it/corpus").join(name)
}

pub fn png(pixel: [u8; 4]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(1, 1, pixel.into()).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

#[derive(Debug)]
pub struct Loaded {
    pub scene: Scene,
    pub imported: Imported,
}

impl Loaded {
    pub fn node(&self, name: &str) -> NodeId {
        self.scene.find(name).unwrap_or_else(|| panic!("no node is named {name}"))
    }

    pub fn part(&self, name: &str) -> Part {
        self.scene.content(self.node(name)).unwrap().parts()[0]
    }

    pub fn mesh(&self) -> &Mesh {
        self.scene.mesh(self.part("shape").mesh).unwrap()
    }

    pub fn material(&self) -> &Material {
        self.scene.material(self.part("shape").material).unwrap()
    }

    pub fn positions(&self) -> Vec<[f32; 3]> {
        self.mesh().positions.iter().map(|position| position.to_array()).collect()
    }

    /// The names of the nodes below the root, depth first.
    pub fn names(&self) -> Vec<&str> {
        self.scene.nodes().skip(1).map(|node| self.scene.name(node).unwrap().unwrap_or("")).collect()
    }

    #[track_caller]
    pub fn assert_at(&self, name: &str, expected: [f64; 3]) {
        let found = self.scene.world_transform(self.node(name)).unwrap().translation;
        assert!(found.abs_diff_eq(expected.into(), 1e-6), "{name} is at {found}");
    }

    #[track_caller]
    pub fn assert_bounds(&self, min: [f64; 3], max: [f64; 3]) {
        let found = self.scene.bounds();
        assert!(found.min.abs_diff_eq(min.into(), 1e-5) && found.max.abs_diff_eq(max.into(), 1e-5), "{found:?}");
    }

    pub fn warnings(&self) -> Vec<String> {
        self.imported.warnings.iter().map(ToString::to_string).collect()
    }
}

/// Runs an import into a new scene. If it fails, the scene must still be empty.
pub fn load_with(import: impl FnOnce(&mut Scene) -> Result<Imported, Error>) -> Result<Loaded, Error> {
    let mut scene = Scene::new();
    let imported = import(&mut scene).inspect_err(|error| {
        let left = [scene.len(), scene.meshes().count(), scene.materials().count(), scene.textures().count()];
        assert_eq!(left, [0; 4], "left behind after: {error}");
    })?;
    Ok(Loaded { scene, imported })
}

pub fn load(name: &str, file: &[u8]) -> Result<Loaded, Error> {
    load_with(|scene| Options::new().load_bytes(scene, name, file))
}

/// Loads a file in its own coordinates, as the program does. It may refer to `dots.png`.
pub fn load_upright(name: &str, file: impl AsRef<[u8]>) -> Result<Loaded, Error> {
    load_with(|scene| Options::new().adopt_up(true).load_bytes(scene, corpus(name), file.as_ref()))
}

#[track_caller]
pub fn assert_fault(result: Result<Loaded, Error>, kind: ErrorKind, part: &str) {
    let error = result.map(drop).unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(part), "{:?}: {error}", error.kind());
}

/// Loads a scene file with these keys beside its version.
pub fn scene_file(mut keys: Value) -> Loaded {
    keys["version"] = json!(1);
    load("test.json", keys.to_string().as_bytes()).unwrap()
}

#[track_caller]
pub fn assert_error(result: Result<Loaded, Error>, kind: ErrorKind, message: &str) {
    let error = result.map(drop).unwrap_err();
    assert_eq!((error.to_string().as_str(), error.kind()), (message, kind));
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn load(&self, name: &str) -> Result<Loaded, Error> {
        load_with(|scene| scumble_import::load(scene, self.path(name)))
    }

    /// A message with `DIR` in place of the folder.
    pub fn shorten(&self, message: impl ToString) -> String {
        message.to_string().replace(self.0.path().to_str().unwrap(), "DIR").replace(std::path::MAIN_SEPARATOR, "/")
    }

    #[track_caller]
    pub fn assert_refused(&self, name: &str, kind: ErrorKind, message: &str) {
        let error = self.load(name).map(drop).unwrap_err();
        assert_eq!((self.shorten(&error).as_str(), error.kind()), (message, kind));
    }
}
