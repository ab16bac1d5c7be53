-- Makes the pictures and the map of `xge new --2d`. In the checkout's folder: ./xge env lua tools/xge/starter_art.lua

package.path = "samples/cavern/generator/?.lua"
local backdrops, cast, maps, tilesets = require("backdrops"), require("cast"), require("maps"), require("tilesets")

---@param name string
---@param contents string
local function Save(name, contents)
    local file <close> = assert(io.open("tools/xge/templates/2d/all/assets/" .. name, "wb"))
    assert(file:write(contents))
end

Save("hero.png", cast.hero:Png())
Save("coin.png", cast.gem:Png())
Save("dusk.png", backdrops.dusk:Png())
Save("pines.png", backdrops.pines:Png())
Save("tiles.png", tilesets.Paint(tilesets.themes.moss):Png())
Save("tiles.tsx", tilesets.Tsx("tiles"))
Save("level.tmx", maps.Tmx {
    tileset = "tiles",
    backdrops = { { "dusk", 0 }, { "pines", 0.4 } },
    things = { H = { class = "Hero", name = "hero" }, ["*"] = { class = "Coin" } },
    cells = [[
        #......................................#
        #......................................#
        #......................................#
        #......................................#
        #......................................#
        #......................................#
        #..................====................#
        #.............*............*...........#
        #........../######......######\........#
        #..H...*../#######...*..#######\..*....#
        ########################################
        ########################################]],
})
