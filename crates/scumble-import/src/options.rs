//! The settings of an import.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use scumble_scene::{Font, Sdf, UpAxis};

use crate::choice::Choice;
use crate::limits::Limits;
use crate::progress::Progress;
use crate::reading::Reading;
use crate::supply::{Files, Supply};

/// How files are imported.
///
/// Past a limit, an import fails with [`ErrorKind::Limit`](crate::ErrorKind::Limit). The defaults suit your own files.
/// For a stranger's, lower them:
///
/// ```
/// use scumble_import::{ErrorKind, Options};
///
/// let options = Options::new().max_bytes(256 << 20).max_nodes(2);
/// let upload = br#"{ "version": 1, "nodes": [{}, {}, {}] }"#;
/// let error = options.load_bytes(&mut scumble_scene::Scene::new(), "upload.json", upload).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Limit);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) reading: Reading,
    pub(crate) up: Option<UpAxis>,
    pub(crate) adopt_up: bool,
    pub(crate) limits: Limits,
    pub(crate) confinement: Vec<PathBuf>,
    pub(crate) allowed: Vec<PathBuf>,
    pub(crate) progress: Option<Progress>,
    pub(crate) supply: Option<Supply>,
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reports to `progress`, which another thread can watch, and cancel the import by.
    pub fn progress(self, progress: &Progress) -> Self {
        Self { progress: Some(progress.clone()), ..self }
    }

    /// Reads every file from `files`, and nothing from the disk. References are [confined](Self::confine_to) as ever, where the
    /// folder `""` holds all of them.
    ///
    /// ```
    /// # use std::collections::BTreeMap;
    /// let files = BTreeMap::from([
    ///     ("boat/a.json".to_owned(), br#"{ "version": 1, "nodes": [{ "file": "sail.obj" }] }"#.to_vec()),
    ///     ("boat/sail.obj".to_owned(), b"o sail\nv 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n".to_vec()),
    /// ]);
    /// let mut scene = scumble_scene::Scene::new();
    /// scumble_import::Options::new().files(files).load(&mut scene, "boat/a.json")?;
    /// assert!(scene.find("sail").is_some());
    /// # Ok::<(), scumble_import::Error>(())
    /// ```
    pub fn files(self, files: impl Files + 'static) -> Self {
        Self { supply: Some(Supply::new(Path::new(""), Arc::new(files))), ..self }
    }

    /// Imports the scene of this index from a glTF file, in place of the file's default scene.
    pub fn scene(mut self, index: usize) -> Self {
        self.reading.scene = Some(Choice::Index(index));
        self
    }

    /// Imports the scene of this name from a glTF file. If none has the name, it may be an index written out.
    pub fn scene_named(mut self, name: impl Into<String>) -> Self {
        self.reading.scene = Some(Choice::Text(name.into()));
        self
    }

    /// Gives meshes the materials of this variant of `KHR_materials_variants`, by name or by index written out.
    pub fn variant(mut self, name: impl Into<String>) -> Self {
        self.reading.variant = Some(Choice::Text(name.into()));
        self
    }

    /// Says which axis is up in a model, which is then stood along the [scene's](scumble_scene::Scene::up). Without this, a model has
    /// the axis that its format fixes or that it states, or else is not turned. SVG and scene files always say for themselves.
    pub fn up(self, up: UpAxis) -> Self {
        Self { up: Some(up), ..self }
    }

    /// Gives the scene the up axis of the first file, if that has one of its own, so that the file keeps its coordinates.
    pub fn adopt_up(self, adopt_up: bool) -> Self {
        Self { adopt_up, ..self }
    }

    /// Where a file other than glTF has no normals, edges that bend by more than this stay sharp and the rest are
    /// smooth. It is in radians, and the default is 30°.
    pub fn crease_angle(mut self, radians: f32) -> Self {
        self.reading.crease_angle = radians.max(0.0);
        self
    }

    /// Says where the ROS package of this name lies, for a URDF file's `package://` paths. The folder is [allowed](Self::allow_folder) too.
    pub fn package(mut self, name: impl Into<String>, folder: impl Into<PathBuf>) -> Self {
        self.reading.packages.insert(name.into(), folder.into());
        self
    }

    /// Shows a robot's collision geometry, in place of its visual geometry.
    pub fn collision(mut self, collision: bool) -> Self {
        self.reading.collision = collision;
        self
    }

    /// Keeps a KTX2 image [compressed](scumble_scene::Texture::compressed) on the GPU, with its own mipmaps, if its sides are
    /// multiples of four. That takes a quarter of the memory, and may change its colours a little.
    pub fn compressed_textures(mut self, compressed: bool) -> Self {
        self.limits.compressed_textures = compressed;
        self
    }

    /// Adds a font for the text in SVG files, which choose it by its family name or for characters that others lack.
    pub fn font(mut self, font: Font) -> Self {
        self.reading.fonts.push(font);
        self
    }

    /// Opens a file that another refers to only if it lies in this folder or below, once `..` and symbolic links are
    /// followed. Each call adds a folder. The files that the caller names may lie anywhere.
    ///
    /// Without a call, each file that the caller names is confined to its own folder, along with all that it includes.
    /// If that folder or one at most three levels up holds `package.xml` or `model.config`, as in ROS and Gazebo, the
    /// nearest such folder is the limit.
    ///
    /// A texture or material library outside is left out with a warning. Anything else fails with
    /// [`ErrorKind::Refused`](crate::ErrorKind::Refused).
    pub fn confine_to(mut self, folder: impl Into<PathBuf>) -> Self {
        self.confinement.push(folder.into());
        self
    }

    /// Allows references into a folder besides those that files are [confined to](Self::confine_to), by default or not.
    /// [`Error::outside_folder`](crate::Error::outside_folder) tells which one a file needs.
    pub fn allow_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.allowed.push(folder.into());
        self
    }

    /// Limits the bytes of files, geometry, pixels and nodes that one import reads, decodes or copies. The default is
    /// 2 GiB and a hundred times the size of the files, up to 8 GiB.
    pub fn max_bytes(self, bytes: u64) -> Self {
        Self { limits: Limits { bytes: Some(bytes), ..self.limits }, ..self }
    }

    /// Limits the width times the height of each image. The default is that of 16,384 × 16,384.
    pub fn max_image_pixels(self, image_pixels: u64) -> Self {
        Self { limits: Limits { image_pixels, ..self.limits }, ..self }
    }

    /// Limits the nodes and instances that one import makes, included files counted at each use. The default is
    /// 16,777,216.
    pub fn max_nodes(self, nodes: u64) -> Self {
        Self { limits: Limits { nodes, ..self.limits }, ..self }
    }

    /// Limits how deep the nodes of a scene file, the shapes in one `sdf`, and the elements of an XML file nest. The
    /// default is 1,024, which SVG never exceeds. glTF hierarchies may have any depth.
    pub fn max_nesting(self, nesting: usize) -> Self {
        Self { limits: Limits { nesting, ..self.limits }, ..self }
    }

    /// Limits the nodes of each signed-distance shape. The default is [`Sdf::MAX_NODES`], and more has no effect.
    pub fn max_sdf_nodes(self, nodes: usize) -> Self {
        Self { limits: Limits { sdf_nodes: nodes.min(Sdf::MAX_NODES), ..self.limits }, ..self }
    }
}

impl Options {
    /// What [`progress`](Self::progress) has set.
    pub fn get_progress(&self) -> Option<&Progress> {
        self.progress.as_ref()
    }

    /// What [`scene`](Self::scene) has set.
    pub fn get_scene(&self) -> Option<usize> {
        self.reading.scene.as_ref().and_then(Choice::index)
    }

    /// What [`scene_named`](Self::scene_named) has set.
    pub fn get_scene_named(&self) -> Option<&str> {
        self.reading.scene.as_ref().and_then(Choice::text)
    }

    /// What [`variant`](Self::variant) has set.
    pub fn get_variant(&self) -> Option<&str> {
        self.reading.variant.as_ref().and_then(Choice::text)
    }

    /// What [`up`](Self::up) has set.
    pub fn get_up(&self) -> Option<UpAxis> {
        self.up
    }

    /// See [`adopt_up`](Self::adopt_up).
    pub fn get_adopt_up(&self) -> bool {
        self.adopt_up
    }

    /// What [`crease_angle`](Self::crease_angle) has set.
    pub fn get_crease_angle(&self) -> f32 {
        self.reading.crease_angle
    }

    /// What [`package`](Self::package) has added.
    pub fn get_packages(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.reading.packages.iter().map(|(name, folder)| (name.as_str(), folder.as_path()))
    }

    /// What [`collision`](Self::collision) has set.
    pub fn get_collision(&self) -> bool {
        self.reading.collision
    }

    /// What [`font`](Self::font) has added.
    pub fn get_fonts(&self) -> &[Font] {
        &self.reading.fonts
    }

    /// What [`confine_to`](Self::confine_to) has added.
    pub fn get_confine_to(&self) -> &[PathBuf] {
        &self.confinement
    }

    /// What [`allow_folder`](Self::allow_folder) has added.
    pub fn get_allowed_folders(&self) -> &[PathBuf] {
        &self.allowed
    }

    /// What [`max_bytes`](Self::max_bytes) has set. The default depends on the files.
    pub fn get_max_bytes(&self) -> Option<u64> {
        self.limits.bytes
    }

    /// What [`max_image_pixels`](Self::max_image_pixels) has set.
    pub fn get_max_image_pixels(&self) -> u64 {
        self.limits.image_pixels
    }

    /// What [`max_nodes`](Self::max_nodes) has set.
    pub fn get_max_nodes(&self) -> u64 {
        self.limits.nodes
    }

    /// What [`max_nesting`](Self::max_nesting) has set.
    pub fn get_max_nesting(&self) -> usize {
        self.limits.nesting
    }

    /// What [`max_sdf_nodes`](Self::max_sdf_nodes) has set.
    pub fn get_max_sdf_nodes(&self) -> usize {
        self.limits.sdf_nodes
    }
}
