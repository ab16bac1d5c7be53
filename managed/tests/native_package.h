// A NuGet package that has a native library, already unpacked, so that no feed is needed.
#pragma once

#include <test.h>

namespace test {

/// Logs "<adler 300286872>" through the package's library.
inline const std::string kCallsNativePackage = R"cs(
static class Hasher
{
    [System.Runtime.InteropServices.DllImport("hasher")]
    private static extern uint adler32(uint start, byte[] bytes, uint length);
    public static void Show() => Log.Info($"<adler {adler32(1, "Wikipedia"u8.ToArray(), 9)}>");
})cs";

/// `zlib` is a build of that library for the system. Gives the lines for a .csproj.
inline std::string WriteNativePackage(const TempDir& root, const std::string& system, const std::string& zlib) {
    const std::string folder = "packages/xge.test.hasher/1.0.0/";
    root.Write(folder + "xge.test.hasher.nuspec", R"(<package><metadata><id>Xge.Test.Hasher</id><version>1.0.0</version>
        <authors>Ann</authors><description>x</description><license type="file">docs/terms.txt</license></metadata></package>)");
    root.Write(folder + ".nupkg.metadata", R"({"version": 2, "contentHash": "AA==", "source": null})");
    root.Write(folder + "docs/terms.txt", "The hasher's terms");
    root.Write(folder + "runtimes/" + system + "-x64/native/" + (system == "win" ? "hasher.dll" : "libhasher.so"),
               ReadFile(zlib));
    return "<PropertyGroup><NuGetAudit>false</NuGetAudit><RestoreAdditionalProjectFallbackFolders>" +
           root / "packages" +
           R"(</RestoreAdditionalProjectFallbackFolders></PropertyGroup>
        <ItemGroup><PackageReference Include="Xge.Test.Hasher" Version="1.0.0" /></ItemGroup>)";
}

} // namespace test
