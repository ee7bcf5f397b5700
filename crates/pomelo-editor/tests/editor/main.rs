mod driver;
mod files;
mod graph;
mod monkey;
mod panels;
mod whole_job;
