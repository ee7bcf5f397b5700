$HEADING//
//   import { PomeloObject } from "./this-file.js";
//   const object = new PomeloObject();
//   scene.add(object);
//   object.time = seconds;
//   object.parameters["name"] = value;

import * as THREE from "three";

export const parameters = $PARAMETERS;

// The view that it was exported from.
export const view = { eye: $EYE, target: $TARGET, up: $UP, fov: $FOV, orthographic: $ORTHOGRAPHIC };

const vertexShader = `
in vec3 position;
out vec2 clip_place;

void main() {
    clip_place = position.xy;
    gl_Position = vec4(position, 1.0);
}`;

const fragmentShader = `
precision highp float;
precision highp int;

$SHADER
in vec2 clip_place;
out vec4 frag_color;

void main() {
    Traced pixel = traced(clip_place, vec2(dFdx(clip_place.x), dFdy(clip_place.y)));
    if (pixel.color.a == 0.0) {
        discard;
    }
    frag_color = pixel.color;
    gl_FragDepth = pixel.depth;
}`;

// It can be moved, turned and scaled like any mesh. It brings its own light, and has no backdrop.
export class PomeloObject extends THREE.Mesh {
  time = 0;
  parameters = Object.fromEntries(parameters.map(({ name, value }) => [name, value]));

  constructor() {
    // One triangle covers the screen, and each of its pixels finds its own depth.
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", new THREE.Float32BufferAttribute([-1, -1, 0, 3, -1, 0, -1, 3, 0], 3));
    geometry.boundingBox = new THREE.Box3(new THREE.Vector3(...$LOW), new THREE.Vector3(...$HIGH));
    geometry.boundingSphere = geometry.boundingBox.getBoundingSphere(new THREE.Sphere());
    const uniforms = {
      time: { value: 0 },
      is_linear: { value: false },
      slid: { value: 0 },
      camera_eye: { value: new THREE.Vector3() },
      view_from_clip: { value: new THREE.Matrix4() },
      local_from_view: { value: new THREE.Matrix4() },
      clip_from_local: { value: new THREE.Matrix4() },
      ...Object.fromEntries(parameters.map(({ uniform, value }) => [uniform, { value }])),
    };
    const material = new THREE.RawShaderMaterial({
      glslVersion: THREE.GLSL3,
      vertexShader,
      fragmentShader,
      uniforms,
      transparent: true,
      premultipliedAlpha: true,
      side: THREE.DoubleSide,
      forceSinglePass: true,
    });
    super(geometry, material);
    this.frustumCulled = false;
  }

  onBeforeRender(renderer, scene, camera) {
    const { uniforms } = this.material;
    const viewFromLocal = new THREE.Matrix4().multiplyMatrices(camera.matrixWorldInverse, this.matrixWorld);
    uniforms.view_from_clip.value.copy(camera.projectionMatrixInverse);
    uniforms.local_from_view.value.copy(viewFromLocal).invert();
    uniforms.clip_from_local.value.multiplyMatrices(camera.projectionMatrix, viewFromLocal);
    uniforms.camera_eye.value.setFromMatrixPosition(uniforms.local_from_view.value);
    // Measured from a far camera, points would be rounded to more than a pixel. So they are measured from the model's depth.
    const { center, radius } = this.geometry.boundingSphere.clone().applyMatrix4(viewFromLocal);
    uniforms.slid.value = -center.z > 8 * radius ? -center.z : 0;
    uniforms.local_from_view.value.multiply(new THREE.Matrix4().makeTranslation(0, 0, -uniforms.slid.value));
    uniforms.is_linear.value = renderer.getRenderTarget() !== null || renderer.outputColorSpace !== THREE.SRGBColorSpace;
    uniforms.time.value = this.time;
    for (const { name, uniform, min, max } of parameters) {
      uniforms[uniform].value = THREE.MathUtils.clamp(this.parameters[name], min, max);
    }
    this.material.uniformsNeedUpdate = true;
  }

  // The triangle is not where the shape is.
  raycast() {}
}
