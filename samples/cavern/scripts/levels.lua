-- Open these maps in Tiled. With `xge run --watch`, saving one changes the running game.

---@type { name: string, map: string }[]
return {
    { name = "The mossy hills", map = "assets/maps/hills.tmx" },
    { name = "The deep", map = "assets/maps/deep.tmx" },
}
