//! Hits as a point cloud.

use std::io::Write;
use std::path::Path;

use super::file;
use crate::error::Result;
use crate::query::Hit;

const PROPERTIES: &str = "property double x\nproperty double y\nproperty double z\nproperty float distance\n\
    property uint id\nproperty uint instance_label\nproperty uint class_label\nend_header";

/// Writes the hits of a [scan](crate::Headless::scan) as a binary PLY file, whole or not at all. Each is a vertex in the world's
/// coordinates, with its `distance`, `id`, `instance_label` and `class_label`.
pub fn save_hits<'a>(path: impl AsRef<Path>, hits: impl IntoIterator<Item = &'a Hit>) -> Result<()> {
    let (path, hits) = (path.as_ref(), Vec::from_iter(hits));
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ply")) {
        return Err(file::failure(path, "points are a PLY file, so the name must end in .ply"));
    }
    let staged = file::stage(path, |writer| {
        writeln!(writer, "ply\nformat binary_little_endian 1.0\nelement vertex {}\n{PROPERTIES}", hits.len())?;
        for hit in hits {
            writer.write_all(hit.position.to_array().map(f64::to_le_bytes).as_flattened())?;
            writer.write_all(
                [hit.depth.to_bits(), hit.id, hit.instance_label, hit.class_label].map(u32::to_le_bytes).as_flattened(),
            )?;
        }
        Ok(())
    });
    staged?.commit()
}
