void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    orbit(iMouse.xy);
    fragColor = vec4(pixel_color(floor(vec2(fragCoord.x, iResolution.y - fragCoord.y))), 1.0);
}
