//! A Pomelo program as triangles, and mesh files.
