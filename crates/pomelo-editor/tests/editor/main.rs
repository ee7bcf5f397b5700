mod driver;
mod exports;
mod files;
mod graph;
mod meshes;
mod monkey;
mod panels;
mod whole_job;
