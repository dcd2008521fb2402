//! The viewer, linked for `site/`. What that calls is in the viewer's `browser` module.

use landform_viewer as _;
