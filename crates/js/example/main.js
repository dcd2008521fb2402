// Flies over an endless eroded world.

import { TerrainWorker } from "landform";
import * as THREE from "three";

const SKY = 0xa9c8ec;
const REACH = 16000;
const SPEED = 60;

const renderer = new THREE.WebGLRenderer({ antialias: true });
document.body.append(renderer.domElement);
const scene = new THREE.Scene();
scene.background = new THREE.Color(SKY);
scene.fog = new THREE.Fog(SKY, 1000, REACH);
const sun = new THREE.DirectionalLight(0xfff2dd, 2.6);
sun.position.set(-1, 0.7, 0.3);
scene.add(sun, new THREE.HemisphereLight(SKY, 0x44502c, 1));
const camera = new THREE.PerspectiveCamera(50, 1, 20, REACH);
camera.rotation.x = -0.3;

const ground = new THREE.MeshLambertMaterial({ vertexColors: true });
const water = new THREE.MeshPhongMaterial({ color: 0x2f7590, flatShading: true });
const meshes = new Map();

function show({ removed, added }) {
  for (const id of removed) {
    meshes
      .get(id)
      .removeFromParent()
      .traverse((mesh) => mesh.geometry.dispose());
    meshes.delete(id);
  }
  for (const chunk of added) {
    const geometry = new THREE.BufferGeometry()
      .setAttribute("position", new THREE.BufferAttribute(chunk.positions, 3))
      .setAttribute("normal", new THREE.BufferAttribute(chunk.normals, 3))
      .setAttribute("color", new THREE.BufferAttribute(chunk.colors, 4))
      .setIndex(new THREE.BufferAttribute(chunk.indices, 1));
    const surface = new THREE.BufferGeometry()
      .setAttribute("position", new THREE.BufferAttribute(chunk.waterPositions, 3))
      .setIndex(new THREE.BufferAttribute(chunk.waterIndices, 1));
    const mesh = new THREE.Mesh(geometry, ground).add(new THREE.Mesh(surface, water));
    mesh.position.set(chunk.origin[0], 0, chunk.origin[1]);
    meshes.set(chunk.id, mesh);
    scene.add(mesh);
  }
}

const terrain = new TerrainWorker({ preset: "mountains" });
await terrain.stream(show, { spacing: 8, coarse: true, water: true }, { viewDistance: REACH });
camera.position.set(5500, 2600, 9000);
await terrain.follow(camera.position.toArray());
terrain.settled().then(() => document.body.classList.add("settled"));

let before = performance.now();
renderer.setAnimationLoop((now) => {
  camera.position.z -= SPEED * Math.min((now - before) / 1000, 0.05);
  before = now;
  terrain.follow(camera.position.toArray());
  if (camera.aspect !== innerWidth / innerHeight) {
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  }
  renderer.render(scene, camera);
});
