import { expect, test } from "vitest";
import { isGutted } from "../../src/proofs/assertions.ts";

/** Each has a test named "five", with its body in the place of BODY, and the assertion that it first had. */
const FILES = {
  "a.test.ts": ['it("five", () => {\r\n  BODY\r\n});\r\n', "expect(count()).toBe(5);"],
  "test_a.py": ["def five():\n    BODY\n", "assert count() == 5"],
  "a_test.go": ["func five(t *testing.T) {\n\tBODY\n}\n", 'if Count() != 5 {\n\t\tt.Fatal("no")\n\t}'],
  "a.rs": ["#[test]\nfn five() {\n    BODY\n}\n", "assert_eq!(count(), 5);"],
  "ATest.java": ["@Test void five() {\n  BODY\n}\n", "assertEquals(5, count());"],
  "a.sh": ["BODY\n", '[ "$(count)" = 5 ]'],
};

test.each([
  ["a.test.ts", "// SAME", true],
  ["a.test.ts", "expect(true).toBe(true);", true],
  ["a.test.ts", "expect(count()).toEqual(count());", true],
  ["a.test.ts", "try {\n  SAME\n  } catch (error) {}", true],
  ["a.test.ts", "try {\n  SAME\n  } catch (error) { console.warn(error); }", true],
  ["a.test.ts", "expect(await count()).toBe(5);", false],
  ["a.test.ts", "reset();\n  SAME", false],
  ["a.test.ts", "expectFive(count());", false],
  ["test_a.py", "pass", true],
  ["test_a.py", "assert True", true],
  ["test_a.py", "assert 1 == 1", true],
  ["test_a.py", "SAME or True", true],
  ["test_a.py", "assert 4 == count()", false],
  ["test_a.py", "with pytest.raises(ValueError):\n        count()", false],
  ["a_test.go", "_ = Count()", true],
  ["a_test.go", 'if false {\n\t\tt.Fatal("no")\n\t}', true],
  ["a_test.go", 'if Count(0) != 5 {\n\t\tt.Fatal("no")\n\t}', false],
  ["a.rs", "assert!(true);", true],
  ["a.rs", "assert_eq!(count(), Some(5));", false],
  ["ATest.java", "assertTrue(true);", true],
  ["ATest.java", "assertEquals(5,\n    count(0));", false],
  ["a.sh", "SAME || true", true],
  ["a.sh", "exit 0\nSAME", true],
  ["a.sh", "count | grep -qx 5", false],
])("in %s, a body of %j is gutted: %s", (path, body, expected) => {
  const [file, first] = FILES[path];
  const texts = [first, body.replace("SAME", first)].map((text) => file.replace("BODY", text));
  expect(isGutted(path, texts, ["five"])).toBe(expected);
});

test("dropping a duplicate, or one side of a conflict, guts nothing", () => {
  const [five, four] = ["assert count() == 5\n", "assert count() == 4\n"];
  expect(isGutted("test_a.py", [five + five, five], [])).toBe(false);
  expect(isGutted("test_a.py", [`<<<<<<< HEAD\n${four}=======\n${five}>>>>>>> ada\n`, five], [])).toBe(false);
});
