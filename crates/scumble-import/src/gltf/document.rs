//! A parsed glTF file: its JSON, checked for version and extensions, and its buffers, each read on first use.

use std::borrow::Cow;
use std::path::Path;
use std::sync::OnceLock;

use super::container;
use super::schema::{Asset, Header, Int, Root};
use crate::error::{ErrorKind, Fault, Result, ensure};
use crate::files::{self, Disk};
use crate::json;
use crate::limits::Budget;
use crate::references::Folder;

/// The glTF extensions that are read. Any other is a warning if a file uses it, and an error if the file requires it.
pub const GLTF_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    #[cfg(feature = "meshopt")]
    "EXT_meshopt_compression",
    #[cfg(feature = "webp")]
    "EXT_texture_webp",
    "KHR_animation_pointer",
    #[cfg(feature = "draco")]
    "KHR_draco_mesh_compression",
    "KHR_gaussian_splatting",
    #[cfg(feature = "spz")]
    "KHR_gaussian_splatting_compression_spz_2",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    #[cfg(feature = "meshopt")]
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    #[cfg(feature = "ktx2")]
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

pub(super) struct Document<'a> {
    pub json: Root,
    pub path: &'a Path,
    pub folder: Folder<'a>,
    pub budget: &'a Budget,
    binary: Option<&'a [u8]>,
    buffers: Vec<OnceLock<Result<Cow<'a, [u8]>>>>,
    /// For each buffer view, its bytes if it is compressed.
    #[cfg(feature = "meshopt")]
    inflated: Vec<OnceLock<Result<Vec<u8>>>>,
}

impl<'a> Document<'a> {
    pub fn parse(path: &'a Path, file: &'a [u8], disk: &'a Disk) -> Result<Self> {
        let container = container::split(file)?;
        let text = files::text(container.json);
        let json: Root = json::parse_object(&text, &text).or_else(|fault| {
            // glTF 1 has objects where 2 has arrays, and its version explains that best.
            if let Ok(Header { asset: Some(asset) }) = json::parse_object(&text, &text) {
                check_version(&asset)?;
            }
            Err(fault)
        })?;
        check_version(json.asset.as_ref().ok_or_else(|| Fault::invalid("not a glTF file: it has no \"asset\""))?)?;
        let missing: Vec<_> = unsupported(&json.extensions_required).collect();
        if !missing.is_empty() {
            let cause = format!("the file requires {}, which is not supported", missing.join(" and "));
            return Err(Fault::new(ErrorKind::RequiredExtension, cause));
        }
        let buffers = json.buffers.iter().map(|_| OnceLock::new()).collect();
        Ok(Self {
            #[cfg(feature = "meshopt")]
            inflated: json.buffer_views.iter().map(|_| OnceLock::new()).collect(),
            json,
            path,
            folder: disk.folder_of(path),
            budget: &disk.budget,
            binary: container.binary,
            buffers,
        })
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: Int) -> Result<(&[u8], Option<usize>)> {
        let view = index.of(&self.json.buffer_views, "buffer view")?;
        // glTF 1 wrote a stride of 0 for packed data, and some exporters still do.
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0);
        #[cfg(feature = "meshopt")]
        if let Some(source) = view.extensions.khr_meshopt.as_ref().or(view.extensions.ext_meshopt.as_ref()) {
            let inflated = self.inflated[index.0].get_or_init(|| {
                let stream = self.slice(index, source.buffer, source.byte_offset, source.byte_length)?;
                let (shape, filter) =
                    ([source.count.0, source.byte_stride.0], source.filter.as_deref().unwrap_or("NONE"));
                let inflated = crate::codecs::meshopt::decode(stream, shape, &source.mode, filter, self.budget);
                inflated.map_err(|fault| fault.within(format_args!("buffer view {}", index.0)))
            });
            return Ok((inflated.as_deref().map_err(Fault::clone)?, stride));
        }
        Ok((self.slice(index, view.buffer, view.byte_offset, view.byte_length)?, stride))
    }

    fn slice(&self, Int(view): Int, buffer: Int, Int(start): Int, Int(length): Int) -> Result<&[u8]> {
        let (bytes, end) = (self.buffer(buffer)?, start.saturating_add(length));
        let (buffer, size) = (buffer.0, bytes.len());
        ensure!(end <= size, "buffer view {view} ends at byte {end}, but buffer {buffer} has {size} bytes");
        Ok(&bytes[start..end])
    }

    fn buffer(&self, index: Int) -> Result<&[u8]> {
        let buffer = index.of(&self.buffers, "buffer")?.get_or_init(|| self.read_buffer(index.0));
        // It does not matter who was first to need the buffer.
        buffer.as_deref().map_err(|fault| fault.clone().in_file(self.path))
    }

    fn read_buffer(&self, index: usize) -> Result<Cow<'a, [u8]>> {
        let buffer = &self.json.buffers[index];
        let data = match (buffer.uri.as_deref().filter(|uri| !uri.is_empty()), self.binary) {
            (Some(uri), _) => Cow::Owned(self.folder.read_uri("buffer", uri)?),
            (None, Some(binary)) if index == 0 => Cow::Borrowed(binary),
            (None, _) => return Err(Fault::invalid(format_args!("buffer {index} has no URI and no binary chunk"))),
        };
        // Some exporters count padding that they do not write. A view that needs those bytes is still refused.
        let expected = buffer.byte_length.unwrap_or_default().0;
        if data.len().next_multiple_of(4) < expected {
            let file = buffer.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
            let name = file.map_or(index.to_string(), |uri| format!("{uri:?}"));
            let cause = format!("buffer {name} is cut short: it has {} of {expected} bytes", data.len());
            return Err(Fault::new(ErrorKind::Truncated, cause));
        }
        Ok(data)
    }
}

fn unsupported(extensions: &[String]) -> impl Iterator<Item = &str> {
    extensions.iter().map(String::as_str).filter(|name| !GLTF_EXTENSIONS.contains(name))
}

fn check_version(asset: &Asset) -> Result<()> {
    ensure!(!asset.version.is_null(), "\"asset\" has no \"version\"");
    let version = asset.version.as_str().map_or_else(|| asset.version.to_string(), str::to_owned);
    let needed = match &asset.min_version {
        _ if version.split('.').next() != Some("2") => &version,
        Some(minimum) if !matches!(minimum.as_str(), "2" | "2.0") => minimum,
        _ => return Ok(()),
    };
    Err(Fault::new(ErrorKind::Version, format_args!("this is glTF {needed}; only 2.0 is read")))
}
