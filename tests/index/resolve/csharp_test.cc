#include "tests/index/resolve/fixture.h"

namespace tandem {
namespace {

TEST(CSharpReferences, FollowTheReceiversType) {
  ExpectReferences(R"(
    //- Pets.cs
    namespace Zoo.Pets;
    public class Cat { public string ^Name { get; set; } public bool Is() => this.[[Name]] == [[Name]]; }
    public record Dog(string Name);
    //- App.cs
    using System.Linq;
    using Zoo.Pets;
    class App(Cat own) {
      async Task Run(List<Cat> cats, Dictionary<int, Cat> byId, Task<Cat> later, object any, Robot robot) {
        var cat = new Cat { [[Name]] = own?.[[Name]] };
        Cat other = new() { [[Name]] = new Dog(Name: "a").Name };
        var names = cats.Where(each => each.[[Name]] != robot.Name).Select(each => each.[[Name]]);
        var query = from each in cats select new { Name = each.[[Name]] };
        foreach (var pair in byId) Show(pair.Value.[[Name]], byId[0].[[Name]]);
        if (byId.TryGetValue(1, out var found)) Show($"{found.[[Name]]}");
        Show((await later).[[Name]], nameof(Cat.[[Name]]), robot.Friend.[?Name?]);
        Show(any switch { Cat { [[Name]]: "a" } c => c.[[Name]], Dog d => d.Name });
      }
    }
  )");
}

TEST(CSharpReferences, FollowEveryFormOfUsing) {
  ExpectReferences(R"(
    //- Tools.cs
    namespace A.B {
      public static class ^Tools { public static void Run() {} }
      public class Tools<T> { Tools<int> generic; }
    }
    namespace A.B.C { class Inner { object type = typeof([[Tools]]); } }
    namespace Other { class Tools { Tools own; global::A.B.[[Tools]] theirs; } }
    //- Globals.cs
    global using A.B;
    //- Use.cs
    using static A.B.[[Tools]];
    using [[Kit]] = A.B.[[Tools]];
    class Use { void Go() { [[Tools]].Run(); [[Kit]].Run(); Other.Tools other; } }
  )");
}

TEST(CSharpReferences, JoinThePartsOfAClass) {
  ExpectReferences(R"(
    //- A.cs
    namespace N;
    partial class Form : Base { void Load() { [[Show]](1); Show("a"); } }
    class Base { public void Show(string text) {} }
    //- B.cs
    namespace N;
    partial class Form { public void ^Show(int times) {} }
    class User { void Run(Form form) => form.[[Show]](times: 2); }
  )");
}

TEST(CSharpReferences, ResolveExtensionMethods) {
  ExpectReferences(R"(
    //- Extensions.cs
    namespace Util;
    public static class Extensions {
      public static T ^Pick<T>(this IEnumerable<T> items, int seed = 0) => default;
      public static char Pick(this int number) => 'a';
    }
    //- Use.cs
    using Util;
    class Lock { public void Pick() {} }
    class Use {
      void Run(Lock[] locks, Robot robot) {
        locks.[[Pick]]().Pick();
        Extensions.[[Pick]](locks, 1);
        5.Pick();
        robot.Things.[?Pick?]();
      }
    }
  )");
}

TEST(CSharpReferences, ChooseAnOverloadByTypeArguments) {
  ExpectReferences(R"(
    //- Json.cs
    class Json {
      T ^Read<T>(string text) => default;
      object Read(string text) => [[Read]]<int>(text);
      object Run() => Read("a");
    }
  )");
}

TEST(CSharpReferences, FindAnAttributeByItsShortName) {
  ExpectReferences(R"(
    //- Tag.cs
    class ^TagAttribute : System.Attribute { public int Rank; }
    class Tag {}
    [ [[Tag]](Rank = 1), [[TagAttribute]] ]
    class Use { [ [[Tag]] ] Tag tag; }
  )");
}

TEST(CSharpReferences, TellAPropertyFromTheTypeThatItIsNamedAfter) {
  ExpectReferences(R"(
    //- Pen.cs
    enum Color { Red }
    class Pen {
      Color ^Color { get; set; }
      bool IsRed() => [[Color]] == Color.Red;
    }
  )");
}

TEST(CSharpReferences, FindEveryCallOfAConstructor) {
  ExpectReferences(R"(
    //- Box.cs
    class Box {
      public ^Box(int size) {}
      public Box() : [[this]](1) {}
      static Box small = new [[Box]](1), big = [[new]](9), empty = new Box();
    }
    class Crate : Box { Crate() : [[base]](2) {} }
  )");
}

}  // namespace
}  // namespace tandem
