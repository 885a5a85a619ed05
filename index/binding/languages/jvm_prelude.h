// The built-in types of Java and Kotlin. They are one set, since values pass between the two, and
// are declared in Kotlin, which can say all that is needed.
#pragma once

#include <string_view>

namespace tandem::binding::jvm {

// A primitive is taken for its box, and inherits from the one that it widens to.
inline constexpr std::string_view kPrelude = R"(
class Object
interface __Sealed
interface Serializable
interface Cloneable
interface CharSequence
interface Comparable<T> {
  fun compareTo(other: T): Int
}
class Enum : Comparable, Serializable
class Number : Serializable
class Double : Number, Comparable, __Sealed
class Float : Double
class Long : Float
class Integer : Long
class Short : Integer
class Byte : Short
class Character : Integer
class Boolean : Comparable, Serializable, __Sealed
class String : CharSequence, Comparable, Serializable, __Sealed {
  fun plus(other: Any): String
  fun trim(): String
  fun substring(begin: Int, end: Int = 0): String
  fun charAt(index: Int): Char
  fun length(): Int
}
typealias Any = Object
typealias Int = Integer
typealias Char = Character
class Class<T> {
  fun cast(value: Any): T
  fun newInstance(): T
}
class KClass<T> {
  val java: Class<T>
}

fun interface Runnable {
  fun run()
}
fun interface Callable<R> {
  fun call(): R
}
fun interface Supplier<R> {
  fun get(): R
}
fun interface Consumer<A> {
  fun accept(a: A)
}
fun interface BiConsumer<A, B> {
  fun accept(a: A, b: B)
}
fun interface Function<A, R> {
  fun apply(a: A): R
}
fun interface BiFunction<A, B, R> {
  fun apply(a: A, b: B): R
}
fun interface Predicate<A> {
  fun test(a: A): Boolean
}
fun interface Comparator<A> {
  fun compare(a: A, b: A): Int
}
interface UnaryOperator<A> : Function<A, A>

interface Iterator<E> {
  fun next(): E
}
interface Iterable<E> {
  val __item: E
  fun iterator(): Iterator<E>
  fun stream(): Stream<E>
  fun forEach(f: (E) -> Any)
  fun forEachIndexed(f: (Int, E) -> Any)
  fun onEach(f: (E) -> Any): List<E>
  fun <R> map(f: (E) -> R): List<R>
  fun <R> mapNotNull(f: (E) -> R): List<R>
  fun <R> mapIndexed(f: (Int, E) -> R): List<R>
  fun <R> flatMap(f: (E) -> Iterable<R>): List<R>
  fun <R> groupBy(f: (E) -> R): Map<R, List<E>>
  fun <R> associateBy(f: (E) -> R): Map<R, E>
  fun <R> fold(start: R, f: (R, E) -> R): R
  fun <R> filterIsInstance(): List<R>
  fun filter(f: (E) -> Any): List<E>
  fun filterNot(f: (E) -> Any): List<E>
  fun filterNotNull(): List<E>
  fun sortedBy(f: (E) -> Any): List<E>
  fun sortedByDescending(f: (E) -> Any): List<E>
  fun any(f: (E) -> Any = f): Boolean
  fun all(f: (E) -> Any): Boolean
  fun none(f: (E) -> Any = f): Boolean
  fun count(f: (E) -> Any = f): Int
  fun sumOf(f: (E) -> Any): Number
  fun removeIf(f: (E) -> Any): Boolean
  fun find(f: (E) -> Any): E
  fun first(f: (E) -> Any = f): E
  fun firstOrNull(f: (E) -> Any = f): E
  fun last(f: (E) -> Any = f): E
  fun lastOrNull(f: (E) -> Any = f): E
  fun single(f: (E) -> Any = f): E
  fun toList(): List<E>
  fun toMutableList(): List<E>
  fun toSet(): Set<E>
  fun asSequence(): Iterable<E>
  fun reversed(): List<E>
  fun take(count: Int): List<E>
  fun drop(count: Int): List<E>
}
interface Collection<E> : Iterable<E> {
  fun size(): Int
}
interface Set<E> : Collection<E>
interface List<E> : Collection<E> {
  fun get(index: Int): E
  fun getOrNull(index: Int): E
  fun getFirst(): E
  fun getLast(): E
  fun removeAt(index: Int): E
  fun subList(begin: Int, end: Int): List<E>
  fun sort(order: Comparator<E>)
}
interface Queue<E> : Collection<E> {
  fun peek(): E
  fun poll(): E
}
interface Deque<E> : Queue<E> {
  fun pop(): E
  fun removeFirst(): E
  fun removeLast(): E
}
class Array<E> : Iterable<E>, Cloneable, Serializable, __Sealed {
  val length: Int
  fun get(index: Int): E
  fun clone(): Array<E>
}
class ArrayList<E> : List<E>
class LinkedList<E> : List<E>, Deque<E>
class ArrayDeque<E> : Deque<E>
class HashSet<E> : Set<E>
class LinkedHashSet<E> : HashSet<E>
interface Entry<K, V> {
  val key: K
  val value: V
  fun getKey(): K
  fun getValue(): V
  fun component1(): K
  fun component2(): V
}
interface Map<K, V> {
  typealias Entry<A, B> = __Entry<A, B>
  val __item: __Entry<K, V>
  val keys: Set<K>
  val values: Collection<V>
  val entries: Set<__Entry<K, V>>
  fun keySet(): Set<K>
  fun values(): Collection<V>
  fun entrySet(): Set<__Entry<K, V>>
  fun get(key: Any): V
  fun getValue(key: Any): V
  fun getOrDefault(key: Any, other: V): V
  fun getOrPut(key: Any, f: () -> V): V
  fun computeIfAbsent(key: Any, f: (K) -> V): V
  fun remove(key: Any): V
  fun forEach(f: (K, V) -> Any)
  fun forEach(f: (__Entry<K, V>) -> Any)
}
class HashMap<K, V> : Map<K, V>
class LinkedHashMap<K, V> : HashMap<K, V>
class TreeMap<K, V> : Map<K, V>
class ConcurrentHashMap<K, V> : Map<K, V>
typealias __Entry<K, V> = Entry<K, V>
typealias Sequence<E> = Iterable<E>
typealias MutableCollection<E> = Collection<E>
typealias MutableList<E> = List<E>
typealias MutableSet<E> = Set<E>
typealias MutableMap<K, V> = Map<K, V>
typealias ByteArray = Array<Byte>
typealias CharArray = Array<Char>
typealias IntArray = Array<Int>
typealias LongArray = Array<Long>

interface Stream<E> {
  fun forEach(f: (E) -> Any)
  fun <R> map(f: (E) -> R): Stream<R>
  fun <R> flatMap(f: (E) -> Stream<R>): Stream<R>
  fun filter(f: (E) -> Any): Stream<E>
  fun sorted(order: Comparator<E> = order): Stream<E>
  fun distinct(): Stream<E>
  fun anyMatch(f: (E) -> Any): Boolean
  fun allMatch(f: (E) -> Any): Boolean
  fun noneMatch(f: (E) -> Any): Boolean
  fun findFirst(): Optional<E>
  fun findAny(): Optional<E>
  fun toList(): List<E>
}
class Optional<E> {
  fun get(): E
  fun orElse(other: E): E
  fun orElseGet(f: () -> E): E
  fun orElseThrow(f: () -> Any = f): E
  fun ifPresent(f: (E) -> Any)
  fun filter(f: (E) -> Any): Optional<E>
  fun <R> map(f: (E) -> R): Optional<R>
}
class Future<E> {
  fun get(): E
}
class WeakReference<E> {
  fun get(): E
}
class AtomicReference<E> {
  fun get(): E
}
class ThreadLocal<E> {
  fun get(): E
}
class Lazy<E> {
  val __delegated: E
  val value: E
}
data class Pair<A, B>(val first: A, val second: B)

fun <T, R> T.let(f: (T) -> R): R
fun <T, R> T.use(f: (T) -> R): R
fun <T, R> T.run(f: T.() -> R): R
fun <T> T.apply(f: T.() -> Any): T
fun <T> T.also(f: (T) -> Any): T
fun <T> T.takeIf(f: (T) -> Any): T
fun <T> T.takeUnless(f: (T) -> Any): T
fun <A, B> A.to(other: B): Pair<A, B>
fun <T, R> with(receiver: T, f: T.() -> R): R
fun <R> run(f: () -> R): R
fun <R> synchronized(lock: Any, f: () -> R): R
fun <R> lazy(f: () -> R): Lazy<R>
fun <T> requireNotNull(value: T, f: () -> Any = f): T
fun <T> checkNotNull(value: T, f: () -> Any = f): T
fun <E> arrayOf(vararg items: E): Array<E>
fun <E> listOf(vararg items: E): List<E>
fun <E> mutableListOf(vararg items: E): List<E>
fun <E> emptyList(): List<E>
fun <E> setOf(vararg items: E): Set<E>
fun <E> mutableSetOf(vararg items: E): Set<E>
fun <K, V> mapOf(vararg items: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg items: Pair<K, V>): Map<K, V>
)";

}  // namespace tandem::binding::jvm
