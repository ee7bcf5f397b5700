// Does each job of /jobs with the function that it names, and posts the canvas as a PNG, or else the error.

import * as THREE from "three";

/** @typedef {{ function: string, address: string, width: number, height: number, time: number }} Job */

const canvas = document.createElement("canvas");
const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, preserveDrawingBuffer: true });
/** @type {GPUDevice | undefined} */
let device;
const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
renderer.debug.onShaderError = (gl, program, vertex, fragment) => {
  throw new Error(gl.getShaderInfoLog(vertex) + gl.getShaderInfoLog(fragment) + gl.getProgramInfoLog(program));
};

/** @type {(type: number, source: string) => WebGLShader} */
function compiled(type, source) {
  const shader = gl.createShader(type);
  gl.shaderSource(shader, `#version 300 es\nprecision highp float;\nprecision highp int;\n${source}`);
  gl.compileShader(shader);
  if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
  return shader;
}

/** @type {(job: Job) => Promise<string>} */
const sourceOf = async (job) => (await fetch(job.address)).text();

/** @type {Record<string, (job: Job & Record<string, any>) => Promise<HTMLCanvasElement>>} */
const functions = {
  async glsl(job) {
    compiled(gl.FRAGMENT_SHADER, `${await sourceOf(job)}\nvoid main() {}`);
    return canvas;
  },

  // A browser's own WGSL compiler is stricter than naga.
  async wgsl(job) {
    device ??= await (await navigator.gpu.requestAdapter()).requestDevice();
    const { messages } = await device.createShaderModule({ code: await sourceOf(job) }).getCompilationInfo();
    const errors = messages.filter(({ type }) => type === "error");
    if (errors.length > 0) throw new Error(errors.map(({ lineNum, message }) => `${lineNum}: ${message}`).join("\n"));
    return canvas;
  },

  // Declares what Shadertoy does, and calls mainImage.
  async shadertoy(job) {
    const { width, height, time, mouse = [0, 0] } = job;
    const program = gl.createProgram();
    const corner = "gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0";
    gl.attachShader(program, compiled(gl.VERTEX_SHADER, `void main() { gl_Position = vec4(${corner}, 0.0, 1.0); }`));
    const given = "uniform vec3 iResolution; uniform float iTime; uniform vec4 iMouse; uniform int iFrame;";
    const main = "out vec4 outColor; void main() { mainImage(outColor, gl_FragCoord.xy); }";
    gl.attachShader(program, compiled(gl.FRAGMENT_SHADER, `${given}\n${await sourceOf(job)}\n${main}`));
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    gl.useProgram(program);
    Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.uniform3f(gl.getUniformLocation(program, "iResolution"), width, height, 1);
    gl.uniform1f(gl.getUniformLocation(program, "iTime"), time);
    gl.uniform4f(gl.getUniformLocation(program, "iMouse"), ...mouse, 0, 0);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    return canvas;
  },

  // Opens the page in a frame, and may then move its first slider and drag across it.
  async html({ address, width, height, time, slider, drag }) {
    const frame = Object.assign(document.createElement("iframe"), { width, height, src: `${address}#time=${time}` });
    document.body.replaceChildren(frame);
    await new Promise((loaded) => frame.addEventListener("load", loaded));
    const [page, shown] = [frame.contentDocument, frame.contentDocument.querySelector("canvas")];
    if (slider !== undefined) {
      Object.assign(page.querySelector("input"), { value: slider }).dispatchEvent(new Event("input"));
    }
    if (drag !== undefined) {
      shown.dispatchEvent(new PointerEvent("pointerdown", { clientX: 0, buttons: 1 }));
      shown.dispatchEvent(new PointerEvent("pointermove", { clientX: drag, buttons: 1 }));
    }
    while (shown.dataset.state === "drawing") await new Promise((later) => setTimeout(later, 20));
    if (shown.dataset.state !== "finished") throw new Error(`the page failed: ${page.querySelector("form").textContent}`);
    return shown;
  },

  // Draws the object from the view that it was exported from. `wall` is the z of a magenta mesh. `moved` puts the
  // object, the wall and the camera somewhere else together.
  async three({ address, width, height, time, background, values, wall, moved }) {
    const { PomeloObject, view } = await import(address);
    const [eye, target] = [view.eye, view.target].map((point) => new THREE.Vector3(...point));
    const [away, aspect] = [eye.distanceTo(target), width / height];
    const half = away * Math.tan(THREE.MathUtils.degToRad(view.fov / 2));
    const camera = view.orthographic
      ? new THREE.OrthographicCamera(-half * aspect, half * aspect, half, -half, 0.01 * away, 100 * away)
      : new THREE.PerspectiveCamera(view.fov, aspect, 0.01 * away, 100 * away);
    camera.position.copy(eye);
    camera.up.set(...view.up);
    camera.lookAt(target);
    const object = Object.assign(new PomeloObject(), { time });
    Object.assign(object.parameters, values);
    const all = new THREE.Group().add(object, camera);
    if (wall !== undefined) {
      all.add(new THREE.Mesh(new THREE.PlaneGeometry(99, 99), new THREE.MeshBasicMaterial({ color: 0xff00ff })).translateZ(wall));
    }
    if (moved) all.translateX(3).rotateY(1).rotateZ(2);
    renderer.setClearColor(new THREE.Color().setRGB(...background, THREE.SRGBColorSpace));
    renderer.setSize(width, height);
    renderer.render(new THREE.Scene().add(all), camera);
    object.material.dispose();
    return renderer.domElement;
  },
};

for (const job of await (await fetch("/jobs")).json()) {
  const picture = (drawn) => new Promise((done) => drawn.toBlob(done));
  const body = await functions[job.function](job).then(picture).catch(String);
  await fetch("/result", { method: "POST", body });
}
