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
