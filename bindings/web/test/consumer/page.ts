import { breakModel } from "./scene.js";

void breakModel().then((outcome) => (document.title = outcome));
