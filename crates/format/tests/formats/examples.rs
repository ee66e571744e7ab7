//! The formats in `examples/formats`.

use crate::{case, shrunk};
use std::fs;
use std::path::Path;
use twinfall_core::choice::Size;
use twinfall_format::Format;

#[test]
fn each_example_reads_its_sample_and_makes_and_shrinks_cases() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/formats");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> =
        paths.filter(|it| it.extension().is_some_and(|it| it == "format")).collect();
    assert!(paths.len() > 20);
    for path in paths {
        let format = Format::parse(&fs::read_to_string(&path).unwrap()).unwrap();
        let sample = fs::read_to_string(path.with_extension("in")).unwrap();
        assert_eq!(format.validate(sample.as_bytes()).err(), None, "{path:?}");
        let longest = |size, count| (0..count).map(|index| case(&format, size, index).len()).max();
        assert!(
            longest(Size::Small, 60) < Some(2000) && longest(Size::Medium, 30) < Some(50_000),
            "{path:?}"
        );
        assert!(longest(Size::Large, 1) > Some(0));
        let least = shrunk(&format, &sample, |_| true);
        assert!(least.len() <= case(&format, Size::Small, 0).len(), "{path:?}: {least}");
    }
}
