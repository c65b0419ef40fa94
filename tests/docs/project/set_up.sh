#!/bin/bash
# Makes the rest of the files that the manual's examples take for granted, in a copy of this folder.
set -eu
cp -r "$CHECKOUT/golden/textures" "$CHECKOUT/examples" .
mkdir build golden scenes
ln -s "$(type -P rastrum)" build/

rastrum render level.scene.json --size 64x48 -o sheet.png
cp sheet.png before.png
cp sheet.png after.png
for folder in golden scenes; do
    echo '{"size": [8, 8], "background": "#123"}' > $folder/plain.scene.json
done
rastrum test golden scenes --update

# One triangle. The importer tells glTF from GLB by what is in the file.
cat > duck.glb <<EOF
{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
 "bufferViews": [{"buffer": 0, "byteLength": 36}],
 "buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}
EOF
