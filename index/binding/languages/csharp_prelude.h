#pragma once

#include <string_view>

namespace tandem::binding {

// A number inherits from those that it widens to, and LINQ is taken for members of a sequence.
inline constexpr std::string_view kCSharpPrelude = R"(
using String = @string;
using Boolean = @bool;
using Int32 = @int;
using Int64 = @long;
using Double = @double;

class Object { public string ToString(); }
interface __Sealed {}
// The part of a partial class that a build may write.
class __Generated {}
interface IComparable {}
interface IConvertible {}
interface IFormattable {}
class Number : IComparable, IConvertible, IFormattable, __Sealed {}
class @decimal : Number {}
class @double : Number {}
class @float : @double {}
class @long : @float, @decimal {}
class @ulong : @float, @decimal {}
class @int : @long {}
class @uint : @long, @ulong {}
class @short : @int {}
class @ushort : @int, @uint {}
class @sbyte : @short {}
class @byte : @short, @ushort {}
class @char : @ushort {}
class @bool : IComparable, IConvertible, __Sealed {}
class @string : IEnumerable<char>, IComparable, IConvertible, __Sealed {
  int Length;
  char this[int index] { get; }
  string Trim();
  string Substring(int start, int length = 0);
}
class Type : __Sealed {}
class Enum : IComparable, IConvertible, IFormattable {}
class Delegate {}
class Nullable<T> : T {
  T Value;
  public static implicit operator Nullable<T>(T value) {}
}

delegate void Action();
delegate void Action<A>(A a);
delegate void Action<A, B>(A a, B b);
delegate void Action<A, B, C>(A a, B b, C c);
delegate R Func<R>();
delegate R Func<A, R>(A a);
delegate R Func<A, B, R>(A a, B b);
delegate R Func<A, B, C, R>(A a, B b, C c);
delegate bool Predicate<A>(A a);
delegate int Comparison<A>(A a, A b);
delegate void EventHandler<A>(object sender, A args);
class Expression<F> : F {}

interface IEnumerator<E> { E Current; }
interface IEnumerable<E> {
  E __item;
  IEnumerator<E> GetEnumerator();
  IEnumerable<R> Select<R>(Func<E, R> f);
  IEnumerable<R> SelectMany<R>(Func<E, IEnumerable<R>> f);
  IEnumerable<R> Cast<R>();
  IEnumerable<R> OfType<R>();
  IEnumerable<IGrouping<R, E>> GroupBy<R>(Func<E, R> f);
  IEnumerable<E> Where(Func<E, bool> f);
  IEnumerable<E> OrderBy(Func<E, object> f);
  IEnumerable<E> OrderByDescending(Func<E, object> f);
  IEnumerable<E> ThenBy(Func<E, object> f);
  IEnumerable<E> Concat(IEnumerable<E> more);
  IEnumerable<E> Distinct();
  IEnumerable<E> Skip(int count);
  IEnumerable<E> Take(int count);
  bool Any(Func<E, bool> f = null);
  bool All(Func<E, bool> f);
  int Count(Func<E, bool> f = null);
  Number Sum(Func<E, object> f = null);
  E First(Func<E, bool> f = null);
  E FirstOrDefault(Func<E, bool> f = null);
  E Last(Func<E, bool> f = null);
  E LastOrDefault(Func<E, bool> f = null);
  E Single(Func<E, bool> f = null);
  E SingleOrDefault(Func<E, bool> f = null);
  E ElementAt(int index);
  List<E> ToList();
  E[] ToArray();
}
interface IGrouping<K, E> : IEnumerable<E> { K Key; }
interface IQueryable<E> : IEnumerable<E> {}
interface IAsyncEnumerable<E> { E __item; }
interface IReadOnlyCollection<E> : IEnumerable<E> {}
interface IReadOnlyList<E> : IReadOnlyCollection<E> { E this[int index] { get; } }
interface ICollection<E> : IEnumerable<E> { void Add(E item); }
interface IList<E> : ICollection<E> { E this[int index] { get; } }
class Array<E> : IList<E>, IReadOnlyList<E>, __Sealed { int Length; }
class List<E> : IList<E>, IReadOnlyList<E> {
  E Find(Func<E, bool> f);
  void ForEach(Action<E> f);
}
class Collection<E> : IList<E>, IReadOnlyList<E> {}
class ObservableCollection<E> : Collection<E> {}
class HashSet<E> : ICollection<E>, IReadOnlyCollection<E> {}
class Queue<E> : IReadOnlyCollection<E> { E Peek(); E Dequeue(); }
class Stack<E> : IReadOnlyCollection<E> { E Peek(); E Pop(); }
class KeyValuePair<K, V> { K Key; V Value; }
interface IReadOnlyDictionary<K, V> : IEnumerable<KeyValuePair<K, V>> {
  V this[K key] { get; }
  ICollection<K> Keys;
  ICollection<V> Values;
  bool TryGetValue(K key, out V value);
}
interface IDictionary<K, V> : IReadOnlyDictionary<K, V> {}
class Dictionary<K, V> : IDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V> {}

class Task<E> {
  E __awaited;
  E Result;
  Task<E> ConfigureAwait(bool keeps);
}
class ValueTask<E> : Task<E> {}
class Lazy<E> { E Value; }
)";

}  // namespace tandem::binding
