import {
  Color,
  DataTexture,
  DataUtils,
  DirectionalLight,
  EquirectangularReflectionMapping,
  Fog,
  HalfFloatType,
  LinearFilter,
  MathUtils,
  NeutralToneMapping,
  PerspectiveCamera,
  RGBAFormat,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import { landscape } from "../content/landscape.ts";

const SUN = new Vector3(-0.68, 0.6, 0.42).normalize();
const [ZENITH, HAZE, EARTH] = [new Color(0x74a6e0), new Color(0xd3dde6), new Color(0x8c857a)];
/** The view is at least this many degrees high, and this many wide, so that a phone shows the scene too. */
const [HEIGHT, WIDTH] = [42, 58];
/** Frames that take longer than this, in seconds, get fewer pixels. */
const SLOW_FRAME = 1 / 20;

/** The renderer, the camera, and the sky, sun and ground that all scenes share. */
export class Display {
  readonly renderer: WebGLRenderer;
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera();
  readonly #sun = new DirectionalLight(0xffecd2, 3.4);
  #zoom = 1;
  #slowFrames = 0;

  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, powerPreference: "high-performance" });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));

    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(2048);
    this.#sun.shadow.radius = 2;
    this.scene.background = this.scene.environment = sky();
    this.scene.environmentIntensity = 0.75;
    this.scene.add(this.#sun, this.#sun.target, landscape());
  }

  /** Fits the shadows and the haze to a scene of this radius. A `zoom` under 1 widens the view. */
  frame(center: Vector3, radius: number, zoom: number): void {
    const { shadow } = this.#sun;
    Object.assign(shadow.camera, {
      left: -radius,
      right: radius,
      top: radius,
      bottom: -radius,
      near: radius,
      far: 6 * radius,
    });
    shadow.camera.updateProjectionMatrix();
    this.centerShadows(center);
    shadow.normalBias = radius / 500;
    this.scene.fog = new Fog(HAZE, 10 + 2 * radius, 150 + 4 * radius);
    this.camera.near = Math.min(radius / 100, 0.1);
    this.camera.far = 1000;
    this.#zoom = zoom;
    this.resize();
  }

  centerShadows(center: Vector3): void {
    this.#sun.target.position.copy(center);
    this.#sun.position.copy(center).addScaledVector(SUN, 3 * this.#sun.shadow.camera.right);
  }

  resize(): void {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.renderer.setSize(clientWidth, clientHeight, false);
    this.camera.aspect = clientWidth / clientHeight;
    const forWidth = 2 * Math.atan(Math.tan(MathUtils.degToRad(WIDTH / 2)) / this.camera.aspect);
    this.camera.fov = Math.max(HEIGHT, MathUtils.radToDeg(forWidth));
    this.camera.zoom = this.camera.aspect > 1 ? this.#zoom : 1;
    this.camera.updateProjectionMatrix();
  }

  /** Is told how long each frame of a moving scene took to draw, and gives up sharpness if that is too long. */
  adapt(seconds: number): void {
    this.#slowFrames = seconds > SLOW_FRAME ? this.#slowFrames + 1 : 0;
    if (this.#slowFrames < 8) return;
    this.#slowFrames = 0;
    this.renderer.setPixelRatio(Math.max(0.75 * this.renderer.getPixelRatio(), 0.6));
  }

  render(): void {
    this.renderer.render(this.scene, this.camera);
  }
}

/** A gradient with a glow round the sun. It also lights the scene. */
function sky(): DataTexture {
  const [width, height] = [256, 128];
  const [pixels, color, direction] = [new Uint16Array(4 * width * height), new Color(), new Vector3()];
  for (let pixel = 0; pixel < width * height; pixel++) {
    const longitude = 2 * Math.PI * (((pixel % width) + 0.5) / width - 0.5);
    const latitude = Math.PI * ((Math.floor(pixel / width) + 0.5) / height - 0.5);
    direction
      .set(Math.cos(longitude), 0, Math.sin(longitude))
      .multiplyScalar(Math.cos(latitude))
      .setY(Math.sin(latitude));
    color.lerpColors(
      HAZE,
      latitude > 0 ? ZENITH : EARTH,
      MathUtils.smoothstep(Math.abs(latitude), latitude > 0 ? -0.04 : 0.08, 0.36),
    );
    const glow = Math.max(direction.dot(SUN), 0) ** 12;
    pixels.set(
      [color.r + 2.2 * glow, color.g + 1.8 * glow, color.b + 1.2 * glow, 1].map((value) =>
        DataUtils.toHalfFloat(value),
      ),
      4 * pixel,
    );
  }
  const texture = new DataTexture(pixels, width, height, RGBAFormat, HalfFloatType, EquirectangularReflectionMapping);
  texture.magFilter = texture.minFilter = LinearFilter;
  texture.needsUpdate = true;
  return texture;
}
